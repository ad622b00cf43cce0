podproofScenario: 1
name: full-pod
about: Every guarantee for an init container, a sidecar and an app with three probes, under any one fault.
pods:
  - restartPolicy: Always
    containers:
      - {name: setup, role: init}
      - {name: proxy, role: sidecar}
      - {name: app, startup: [ok, error], readiness: [ok, error], liveness: [ok, error]}
faults: [all]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
