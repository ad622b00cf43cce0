podproofScenario: 1
name: k8s-51142
about: A finished container of a Never pod runs again once its record is removed.
pods:
  - {restartPolicy: Never, containers: [{name: first}, {name: second, finishes: false}]}
faults: [lost-records]
properties: [finished-runs-once]
expect:
  - {kubelet: 1.7.0, verdict: violated}
  - {kubelet: reference, verdict: holds}
