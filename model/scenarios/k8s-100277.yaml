podproofScenario: 1
name: k8s-100277
about: A healthy pod with a readiness probe goes unready when the kubelet restarts.
pods:
  - {restartPolicy: Always, containers: [{name: app, readiness: [ok, error]}]}
restarts: 0
faults: [kubelet-restart]
properties: [restart-keeps-ready]
expect:
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: 1.35.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
