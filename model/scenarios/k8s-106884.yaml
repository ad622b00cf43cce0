podproofScenario: 1
name: k8s-106884
about: A pod is reported finished while its containers still run.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
faults: [eviction]
properties: [terminal-implies-stopped]
expect:
  - {kubelet: 1.22.4, verdict: violated}
  - {kubelet: reference, verdict: holds}
