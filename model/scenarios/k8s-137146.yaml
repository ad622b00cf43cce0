podproofScenario: 1
name: k8s-137146
about: After a kubelet restart, a crashed container beside a sidecar with a startup probe is not restarted.
pods:
  - {restartPolicy: Always, containers: [{name: proxy, role: sidecar, finishes: false, startup: [ok]}, {name: app}]}
faults: [kubelet-restart]
properties: [eventually-started]
expect:
  - {kubelet: 1.35.0, verdict: violated}
  - {kubelet: 1.36.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
