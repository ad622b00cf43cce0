podproofScenario: 1
name: k8s-104107
about: A deleted or evicted container that exited is shown with a made-up 137.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
maxFaults: 1
faults: [delete, eviction]
properties: [exit-code-kept]
expect:
  - {kubelet: 1.21.1, verdict: violated}
  - {kubelet: reference, verdict: holds}
  - {kubelet: 1.34.3, verdict: violated}
