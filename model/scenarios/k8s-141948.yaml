podproofScenario: 1
name: k8s-141948
about: A Never pod stays Pending for good if its sandbox is lost between creating and starting its container.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
faults: [reboot]
properties: [eventually-started]
expect:
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: reference, verdict: holds}
