podproofScenario: 1
name: restarting-for-good
about: A pod that is deleted while all its containers restart ends with AllContainersRestarting True.
pods:
  - {restartPolicy: Never, finalizer: true, containers: [{name: setup, role: init, restartPolicy: Never, restartAllOn: [restartsAll]}, {name: app, finishes: false}]}
faults: [delete]
properties: [restart-all-ends]
expect:
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: reference, verdict: holds}
