podproofScenario: 1
name: k8s-132851
about: A resize that looks finished is in progress again.
pods:
  - {restartPolicy: Always, observedGeneration: true, containers: [{name: app, finishes: false}]}
restarts: 0
faults: [resize]
properties: [resize-stays-done]
expect:
  - {kubelet: 1.37.2, verdict: violated}
