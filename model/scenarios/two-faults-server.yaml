podproofScenario: 1
name: two-faults-server
about: Every guarantee, under any two faults, for servers that do not crash by themselves.
pods:
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
  - {restartPolicy: OnFailure, containers: [{name: setup, role: init}, {name: app}]}
  - {restartPolicy: Always, containers: [{name: app, readiness: [ok, error]}]}
  - {restartPolicy: Always, owner: DaemonSet, containers: [{name: app}]}
restarts: 0
faults: [all]
maxFaults: 2
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
