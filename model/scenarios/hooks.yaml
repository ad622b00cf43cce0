podproofScenario: 1
name: hooks
about: Every guarantee for containers with postStart and preStop hooks.
pods:
  - {restartPolicy: Never, containers: [{name: app, postStart: true, preStop: true}]}
  - {restartPolicy: Always, containers: [{name: proxy, role: sidecar, finishes: false}, {name: app, finishes: false, preStop: true}]}
restarts: 0
faults: [delete, kubelet-restart, hung-hook, grace-expiry]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
