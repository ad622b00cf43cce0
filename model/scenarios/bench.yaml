podproofScenario: 1
name: bench
about: The search that the engine's speed is measured on, with --no-reduce.
pods:
  - {restartPolicy: Always, containers: [{name: app, canSucceed: false, readiness: [ok, error]}]}
properties: [terminal-phase-immutable, no-false-success]
