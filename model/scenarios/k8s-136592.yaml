podproofScenario: 1
name: k8s-136592
about: After a kubelet restart, a rejected pod gains terminated containers that never existed.
pods:
  - {restartPolicy: Never, containers: [{name: app}]}
faults: [rejection, kubelet-restart]
properties: [rejected-never-ran]
expect:
  - {kubelet: 1.32.0, verdict: violated}
  - {kubelet: reference, verdict: holds}
