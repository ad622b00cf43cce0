podproofScenario: 1
name: own-policies
about: Every guarantee for containers with a policy or rules of their own.
pods:
  - {restartPolicy: Always, containers: [{name: once, restartPolicy: Never}, {name: main, finishes: false}]}
  - {restartPolicy: Never, containers: [{name: app, restartPolicy: Always}]}
  - {restartPolicy: Never, containers: [{name: app, restartPolicy: Never, restartOn: [retryable, rebooted]}]}
restarts: 0
faults: [delete, kubelet-restart, reboot, sandbox-loss]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
