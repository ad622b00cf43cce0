podproofScenario: 1
name: spec-changes
about: Every guarantee for pods whose image or size is changed.
pods:
  - {restartPolicy: Never, observedGeneration: true, containers: [{name: app}]}
  - {restartPolicy: Always, observedGeneration: true, containers: [{name: app, finishes: false, resizePolicy: RestartContainer}]}
restarts: 0
faults: [delete, node-deleted, image-change, resize]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
