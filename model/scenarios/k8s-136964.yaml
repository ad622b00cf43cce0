podproofScenario: 1
name: k8s-136964
about: A container loses its lastState when RestartAllContainers starts it again.
pods:
  - {restartPolicy: Never, containers: [{name: app, restartPolicy: Never, restartAllOn: [restartsAll]}]}
faults: [none]
properties: [restart-all-keeps-last-state]
expect:
  - {kubelet: 1.35.6, featureGates: [RestartAllContainersOnContainerExits=true], verdict: violated}
  - {kubelet: 1.36.0, verdict: holds}
