podproofScenario: 1
name: k8s-138446
about: A healthy pod is rejected, and fails, when the kubelet restarts.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [kubelet-restart, rejection]
properties: [restart-keeps-admission]
expect:
  - {kubelet: 1.34.1, verdict: violated}
  - {kubelet: reference, verdict: holds}
