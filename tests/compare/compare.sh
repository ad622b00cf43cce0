#!/usr/bin/env bash
# The command line of `podproof compare`.
set -euo pipefail
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

# A reboot returns a pod to Pending from 1.32 on.
run 0 compare 1.31 1.32 --json
holds '.version == 1 and .verdict == "different" and all(.pods[]; .finished)'
holds 'any(.differences[]; .only == "b" and (.statuses[-2] | startswith("Running"))
  and (.statuses[-1] | startswith("Pending")) and any(.faults[]; . == ["reboot"])
  and .switches == [{name: "reinitPendingPlain", on: true, pullRequest: 126653}])'
# Lost records do that on both sides, so the phase alone does not tell them apart.
holds 'all(.differences[]; .view != "phase")'
run 0 compare 1.31 1.32 --faults reboot
says 'Only on kubelet 1.32.0: Pending -> Running -> Pending, with reboot (view: phase)'

# Of several switches that differ, search finds the one behind each difference.
run 0 compare 1.25 1.27 --faults delete --json
holds 'any(.differences[]; .only == "a" and .statuses[-2:] == ["terminating, Running", "gone"]
  and .faults == [["delete"]] and [.switches[].pullRequest] == [115331] and (.path | length) > 0)'
run 0 compare 1.25 1.27 --faults node-deleted --json
holds 'any(.differences[]; .only == "b" and [.switches[].name] == ["podGCMarksFailed"])'

run 0 compare 1.34 1.34 --faults delete,eviction
says 'No difference within these bounds'
says '0 restarts, up to 1 fault among delete, eviction'

# A condition that one side lacks does not hide what follows it.
run 0 compare 1.28 1.32 --faults reboot --json
holds 'any(.differences[]; .view == "sandbox" and .faults == [[]])'
holds 'any(.differences[]; [.switches[].name] == ["reinitPendingPlain"])'

# Skewed pairs: only the control plane differs.
run 0 compare 1.25 1.25/1.26 --faults node-deleted --json
holds '.b.kubelet == "1.25.0" and .b.controlPlane == "1.26.0"'
holds '[.differences[].switches[].name] | unique - ["apiDisruptionTarget"] == ["podGCMarksFailed"]'

cat >"$scratch/pod.yaml" <<'YAML'
apiVersion: v1
kind: Pod
metadata: {name: "job\e[31m"}
spec:
  restartPolicy: Never
  containers: [{name: work, image: work}]
YAML
run 0 compare 1.26 1.27 "$scratch/pod.yaml" --faults delete
says "app 'work'"
says 'terminalBeforeDelete=off (PR 115331)'
lacks $'\e'

# A search that was cut off is never "no difference".
run 3 compare 1.17 1.17 --memory 1
says 'Inconclusive (stopped at the memory limit)'
lacks 'No difference'
run 3 compare 1.17 1.17 --time 0.001 --json
holds '.verdict == "inconclusive" and .stoppedBy == "time"'

run 2 compare 1.31 1.99
says "B: unknown release '1.99'"
run 2 compare 1.31/ 1.32
says "A: unknown release ''"
run 2 compare 1.31
run 2 compare 1.31 1.32 --html "$scratch/none/page.html"
