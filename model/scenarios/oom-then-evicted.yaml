podproofScenario: 1
name: oom-then-evicted
about: An eviction removes the record of an OOM kill before it is reported.
pods:
  - {restartPolicy: Never, containers: [{name: app, finishes: false}]}
restarts: 0
faults: [oom-kill, eviction]
properties: [oom-kill-reported]
expect:
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: reference, verdict: holds}
