podproofScenario: 1
name: pending-on-delete
about: A terminating pod goes from Running to Pending (kubernetes PR 95364).
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
faults: [delete]
properties: [no-return-to-pending]
expect:
  - {kubelet: 1.17.2, verdict: violated}
  - {kubelet: 1.34.3, verdict: holds}
  - {kubelet: 1.34.3, set: [workerStages=off, inferExitAlways=off, inferExitWhenDeleted=off], verdict: violated}
  - {kubelet: reference, verdict: holds}
