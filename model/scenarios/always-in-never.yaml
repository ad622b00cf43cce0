podproofScenario: 1
name: always-in-never
about: After a reboot a Never pod gets no new sandbox, though its container has the policy Always, and stays Running.
pods:
  - {restartPolicy: Never, containers: [{name: app, restartPolicy: Always}]}
restarts: 0
faults: [reboot]
properties: [own-policy-restarts]
expect:
  - {kubelet: 1.37.2, verdict: violated}
  - {kubelet: reference, verdict: holds}
