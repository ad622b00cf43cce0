podproofScenario: 1
name: k8s-123839
about: An OnFailure pod stays Pending for good if its sandbox is lost between creating and starting its container.
pods:
  - {restartPolicy: OnFailure, containers: [{name: app}]}
restarts: 0
faults: [reboot]
properties: [eventually-started]
expect:
  - {kubelet: 1.31.0, verdict: violated}
  - {kubelet: 1.32.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
