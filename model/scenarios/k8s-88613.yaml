podproofScenario: 1
name: k8s-88613
about: A pod past its deadline is Failed, and its container is shown running for good.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [deadline]
properties: [status-converges]
expect:
  - {kubelet: 1.18.0, verdict: violated}
  - {kubelet: 1.21.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
