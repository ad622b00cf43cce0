podproofScenario: 1
name: k8s-141483
about: A pod that is evicted ends Succeeded, with no reason, if it exits 0 when it is told to stop.
pods:
  - {restartPolicy: Always, containers: [{name: app, finishes: false}]}
restarts: 0
faults: [eviction]
properties: [cached-terminal-phase-immutable]
expect:
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: 1.37.2, set: [killedStaysFailed=on], verdict: holds}
