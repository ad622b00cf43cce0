podproofScenario: 1
name: bench-large
about: At least ten times the states of bench, with --no-reduce.
pods:
  - {restartPolicy: OnFailure, containers: [{name: app, readiness: [ok, error]}]}
faults: [api-outage]
properties: [terminal-phase-immutable, no-false-success]
