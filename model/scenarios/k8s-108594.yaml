podproofScenario: 1
name: k8s-108594
about: An evicted pod has a terminal phase and is still Ready.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [eviction]
properties: [terminal-not-ready]
expect:
  - {kubelet: 1.23.0, verdict: violated}
  - {kubelet: 1.25.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
