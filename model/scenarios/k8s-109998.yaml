podproofScenario: 1
name: k8s-109998
about: Pods on a node that shut down gracefully are never marked unready.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [shutdown]
properties: [unready-converges]
expect:
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: reference, verdict: holds}
