podproofScenario: 1
name: witnesses
about: Every witness can be reached, so the guarantees do not hold for want of behaviour.
pods:
  - {restartPolicy: Always, owner: ReplicaSet, containers: [{name: app}]}
restarts: 2
faults: [delete, eviction, heartbeat-gap, recreate]
maxFaults: 1
properties: [witnesses]
expect:
  - {kubelet: 1.34.3, verdict: holds}
  - {kubelet: reference, verdict: holds}
