podproofScenario: 1
name: reconciliation
about: Every guarantee, liveness included, under any one fault.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
  - {restartPolicy: Always, containers: [{name: app}]}
faults: [all]
maxFaults: 1
withoutReductions: [always-resend]
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
