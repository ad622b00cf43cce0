podproofScenario: 1
name: k8s-126440
about: An init container that was created but not started is never tried again.
pods:
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
restarts: 0
faults: [failed-start]
properties: [eventually-started]
expect:
  - {kubelet: 1.30.3, verdict: violated}
  - {kubelet: 1.28.0, verdict: holds}
  - {kubelet: 1.30.5, verdict: holds}
