podproofScenario: 1
name: grace-runs-out
about: The grace period ends first, so a preStop hook is cut short and a sidecar stops beside its app.
pods:
  - {restartPolicy: Always, containers: [{name: proxy, role: sidecar, finishes: false}, {name: app, finishes: false, preStop: true}]}
restarts: 0
faults: [delete, grace-expiry]
properties: [pre-stop-completes, sidecars-stop-last]
expect:
  - {kubelet: 1.37.2, verdict: violated}
