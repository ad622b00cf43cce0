podproofScenario: 1
name: k8s-126650
about: After a reboot the pod stays Running while only its init container runs.
pods:
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
restarts: 0
faults: [reboot]
properties: [reinit-reports-pending]
expect:
  - {kubelet: 1.30.0, verdict: violated}
  - {kubelet: 1.32.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
