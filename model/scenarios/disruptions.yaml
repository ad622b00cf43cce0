podproofScenario: 1
name: disruptions
about: Every guarantee for a scheduling gate, the Eviction API and an OOM kill.
pods:
  - {restartPolicy: Never, placement: gated, finalizer: true, containers: [{name: app}]}
restarts: 0
faults: [delete, eviction, eviction-api, oom-kill]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
