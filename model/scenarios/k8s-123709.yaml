podproofScenario: 1
name: k8s-123709
about: In a Job pod, a sidecar that restarted stays terminated in the status.
pods:
  - {restartPolicy: Never, containers: [{name: proxy, role: sidecar}, {name: app}]}
faults: [none]
properties: [status-converges]
expect:
  - {kubelet: 1.29.0, verdict: violated}
  - {kubelet: 1.30.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
