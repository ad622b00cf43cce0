podproofScenario: 1
name: k8s-136047
about: A container is shown ready but not started.
pods:
  - {restartPolicy: Always, containers: [{name: app, startup: [ok]}]}
faults: [kubelet-restart]
properties: [ready-implies-started]
expect:
  - {kubelet: 1.31.0, verdict: violated}
  - {kubelet: reference, verdict: holds}
