podproofScenario: 1
name: lifecycle
about: The pods and faults that `graph` draws when it is given no others.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
  - {restartPolicy: OnFailure, containers: [{name: app}]}
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
restarts: 0
faults: [all]
maxFaults: 1
properties: [guarantees]
