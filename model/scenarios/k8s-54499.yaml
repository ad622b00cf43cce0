podproofScenario: 1
name: k8s-54499
about: A pod that finished while it was being deleted goes back to Pending.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
faults: [delete]
properties: [terminal-phase-immutable]
expect:
  - {kubelet: 1.8.0, verdict: violated}
  - {kubelet: 1.34.3, verdict: holds}
  - {kubelet: reference, verdict: holds}
