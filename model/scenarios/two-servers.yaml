podproofScenario: 1
name: two-servers
about: Every guarantee for two app containers that restart, under any one fault.
pods:
  - {restartPolicy: Always, containers: [{name: first}, {name: second}]}
restarts: 2
faults: [all]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
