podproofScenario: 1
name: ephemeral
about: Every guarantee for a pod that gets an ephemeral container.
pods:
  - {restartPolicy: Always, containers: [{name: app, finishes: false}, {name: debug, role: ephemeral, canSucceed: false}]}
restarts: 0
faults: [delete, kubelet-restart, lost-records, failed-start]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
