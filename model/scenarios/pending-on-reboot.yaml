podproofScenario: 1
name: pending-on-reboot
about: After a reboot the init containers run again, and Running goes back to Pending. Upstream intends it (PR 126653).
pods:
  - {restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}
faults: [reboot]
properties: [no-return-to-pending]
expect:
  - {kubelet: 1.13, verdict: violated}
  - {kubelet: 1.34.3, verdict: violated}
  - {kubelet: reference, verdict: violated}
