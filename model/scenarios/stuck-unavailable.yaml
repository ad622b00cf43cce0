podproofScenario: 1
name: stuck-unavailable
about: With the node's clock ahead, a Ready pod of a DaemonSet is never counted as available (kubernetes issue 77203).
pods:
  - {restartPolicy: Always, owner: DaemonSet, containers: [{name: app}]}
faults: [clock-skew]
properties: [available-converges]
expect:
  - {kubelet: 1.14, verdict: violated}
  - {kubelet: 1.15.4, verdict: holds}
  - {kubelet: 1.15.4, set: [daemonSetSkewRecheck=off], verdict: violated}
  - {kubelet: reference, verdict: holds}
