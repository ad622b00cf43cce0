podproofScenario: 1
name: k8s-141473
about: After a kubelet restart, a container is shown ready before its own probe has passed.
pods:
  - {restartPolicy: Always, containers: [{name: app, readiness: [ok, error]}]}
faults: [kubelet-restart]
properties: [probe-gates-respected]
expect:
  - {kubelet: 1.35.0, verdict: violated}
  - {kubelet: reference, verdict: holds}
