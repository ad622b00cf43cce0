podproofScenario: 1
name: two-faults
about: Every guarantee, under any two faults, for each restart policy.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
  - {restartPolicy: OnFailure, containers: [{name: app}]}
  - {restartPolicy: Always, containers: [{name: app}]}
  - {restartPolicy: Never, containers: [{name: setup, role: init}, {name: app}]}
faults: [all]
maxFaults: 2
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
