podproofScenario: 1
name: k8s-82387
about: A status patch meant for a deleted pod hits its replacement.
pods:
  - {restartPolicy: Always, containers: [{name: app}]}
restarts: 0
faults: [recreate]
properties: [status-belongs-to-uid]
expect:
  - {kubelet: 1.16.0, verdict: violated}
  - {kubelet: 1.18.0, verdict: holds}
  - {kubelet: reference, verdict: holds}
