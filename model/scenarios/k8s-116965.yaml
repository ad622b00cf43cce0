podproofScenario: 1
name: k8s-116965
about: A pod that the kubelet is stopping stays Ready until its containers exit.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [eviction, shutdown]
properties: [killed-pod-not-ready]
expect:
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: reference, verdict: holds}
