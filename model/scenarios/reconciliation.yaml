podproofScenario: 1
name: reconciliation
about: Every guarantee, under any one fault, with the status writer's real versions and reconciliation.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
  - {restartPolicy: Always, containers: [{name: app}]}
faults: [all]
maxFaults: 1
withoutReductions: [always-resend]
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
