podproofScenario: 1
name: bench-pair
about: The pod of two containers on which the time to a verdict is measured.
pods:
  - {restartPolicy: Never, containers: [{name: first}, {name: second}]}
faults: [delete]
properties: [terminal-phase-immutable, no-false-success]
