podproofScenario: 1
name: wide-pods
about: Every guarantee, under any one fault, for pods with more containers and probes.
pods:
  - {restartPolicy: Never, containers: [{name: first}, {name: second}]}
  - {restartPolicy: Never, containers: [{name: proxy, role: sidecar}, {name: app}]}
  - {restartPolicy: OnFailure, containers: [{name: setup, role: init}, {name: app}]}
  - restartPolicy: Always
    containers:
      - {name: app, startup: [ok, error], readiness: [ok, error], liveness: [ok, error, redirectToOtherHost]}
faults: [all]
maxFaults: 1
properties: [guarantees]
expect:
  - {kubelet: reference, verdict: holds}
