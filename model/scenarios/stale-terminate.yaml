podproofScenario: 1
name: stale-terminate
about: Termination republishes a stale status, so Failed goes back to Running (kubernetes PR 41436).
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
faults: [delete]
properties: [terminal-phase-immutable]
expect:
  - {kubelet: 1.5.3, verdict: violated}
  - {kubelet: 1.34.3, verdict: holds}
  - {kubelet: 1.34.3, set: [terminateUsesCache=off], verdict: violated}
  - {kubelet: reference, verdict: holds}
