podproofScenario: 1
name: bench-large
about: At least ten times the states of bench, with --no-reduce.
pods:
  - {restartPolicy: Always, containers: [{name: app, startup: [ok, error], readiness: [ok, error]}]}
faults: [api-outage, heartbeat-gap]
properties: [terminal-phase-immutable, no-false-success]
