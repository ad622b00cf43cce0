podproofScenario: 1
name: k8s-41580
about: A running pod shows its init container as waiting once that record is removed.
pods:
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
restarts: 0
faults: [lost-records]
properties: [init-done-while-app-runs]
expect:
  - {kubelet: 1.6.0, verdict: violated}
  - {kubelet: 1.34.3, verdict: holds}
  - {kubelet: reference, verdict: holds}
