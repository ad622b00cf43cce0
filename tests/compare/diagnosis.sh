#!/usr/bin/env bash
# What `podproof check` says that a violation needs, and what would fix it.
set -euo pipefail
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

# So that a slow machine does not cut a diagnosis short.
patient=(--time 600)

# Of the faults that are allowed, only the two that it takes; the fix is a backport.
run 1 check "${patient[@]}" --scenario stuck-unready --kubelet 1.16.4 --faults heartbeat-gap,pods-reader,clock-skew
says 'It takes the faults heartbeat-gap and pods-reader together.'
says 'it first holds on kubelet 1.16.5.'
says 'getPodsStaticOnly=on (PR 84951)'

run 1 check "${patient[@]}" --scenario probe-skew --kubelet 1.13 --control-plane 1.14 --json
holds '.results[0].diagnosis | .faults == [] and .fixedBy == "release" and .holdsOn.kubelet == "1.14.0"'

# No release fixes this one. The switches that are named really do.
run 1 check "${patient[@]}" --scenario evicted-then-succeeded --kubelet 1.34.3 --json
holds '.results[0].diagnosis | .fixedBy == "switches" and (.switches | length) == 1'
states=$(jq .states "$out")
mapfile -t fix < <(jq -r '.results[0].diagnosis.holdsOn | "--kubelet", .kubelet, "--set", .set[]' "$out")
run 0 check "${patient[@]}" --scenario evicted-then-succeeded "${fix[@]}"

run 1 check "${patient[@]}" --scenario evicted-then-succeeded --kubelet 1.34.3 --json --no-diagnosis
holds ".states == $states and (.results[0] | has(\"diagnosis\") | not)"

run 1 check "${patient[@]}" --scenario false-success --set terminateNeverZero=off --json
holds '.results[0].diagnosis | .holdsOn.set == [] and [.switches[].name] == ["terminateNeverZero"]'

# Upstream intends this, and nothing removes it.
run 0 check "${patient[@]}" --scenario pending-on-reboot
says 'It takes the fault reboot.'
says 'Fix: none found.'
