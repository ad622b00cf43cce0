podproofScenario: 1
name: never-in-always
about: After a reboot a container with its own policy Never runs again, and the API server refuses every later status.
pods:
  - {restartPolicy: Always, containers: [{name: once, restartPolicy: Never}, {name: main}]}
restarts: 0
faults: [reboot]
properties: [ready-converges]
expect:
  - {kubelet: 1.35.6, verdict: violated}
  - {kubelet: 1.36.3, verdict: violated}
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: 1.35.6, featureGates: [ContainerRestartRules=false], verdict: holds}
  - {kubelet: 1.37.2, set: [ownPolicyInNewSandbox=on], verdict: holds}
  - {kubelet: reference, verdict: holds}
