podproofScenario: 1
name: k8s-95364
about: A container of a deleted pod goes from running to waiting, with no last state.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [delete]
properties: [no-reset-to-waiting]
expect:
  - {kubelet: 1.19.0, verdict: violated}
  - {kubelet: 1.27.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
