podproofScenario: 1
name: k8s-138514
about: After a reboot an app container starts though an init container has not run again.
pods:
  - {restartPolicy: Always, containers: [{name: first, role: init}, {name: second, role: init}, {name: app}]}
restarts: 0
faults: [reboot]
properties: [init-order]
expect:
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: 1.36.3, verdict: violated}
  - {kubelet: 1.37.0, verdict: holds}
