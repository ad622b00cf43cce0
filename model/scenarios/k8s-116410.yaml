podproofScenario: 1
name: k8s-116410
about: A deleted pod that a finalizer holds stays Running for good.
pods:
  - {restartPolicy: Always, finalizer: true, containers: [{name: app}]}
restarts: 0
faults: [delete]
properties: [eventually-terminal]
expect:
  - {kubelet: 1.26.0, verdict: violated}
  - {kubelet: 1.27.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
