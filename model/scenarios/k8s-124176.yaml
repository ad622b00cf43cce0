podproofScenario: 1
name: k8s-124176
about: An ephemeral container whose record is removed is started again.
pods:
  - {restartPolicy: Always, containers: [{name: app, finishes: false}, {name: debug, role: ephemeral}]}
restarts: 0
faults: [lost-records]
properties: [ephemeral-runs-once]
expect:
  - {kubelet: 1.29.0, verdict: violated}
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: reference, verdict: holds}
