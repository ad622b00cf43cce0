podproofScenario: 1
name: k8s-116032
about: A pod that is deleted while its postStart hook hangs never ends.
pods:
  - {restartPolicy: Always, containers: [{name: app, finishes: false, postStart: true}]}
restarts: 0
faults: [delete, hung-hook]
properties: [deleted-pod-ends]
expect:
  - {kubelet: 1.29.0, verdict: violated}
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: reference, verdict: holds}
