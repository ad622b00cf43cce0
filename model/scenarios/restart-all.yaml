podproofScenario: 1
name: restart-all
about: Every guarantee for pods with a RestartAllContainers rule.
pods:
  - {restartPolicy: Never, containers: [{name: app, restartPolicy: Never, restartAllOn: [restartsAll]}, {name: peer, finishes: false, canSucceed: false}]}
  - {restartPolicy: Never, containers: [{name: setup, role: init, canFail: false}, {name: app, finishes: false, restartPolicy: Never, restartAllOn: [restartsAll]}]}
faults: [delete, sandbox-loss]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
