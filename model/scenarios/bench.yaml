podproofScenario: 1
name: bench
about: The search that the engine's speed is measured on.
pods:
  - restartPolicy: Always
    containers: [{name: app, readiness: [ok, error], liveness: [ok, error]}]
faults: [all]
maxFaults: 2
properties: [terminal-phase-immutable, no-false-success]
