#!/usr/bin/env bash
# The command line of `podproof sweep`.
set -euo pipefail
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/../compare/common.sh"
cd "$scratch"
small=(--scenario stale-terminate --property 'no-false-success,terminal-before-removal,can-run')
cell() { holds "[.results[] | select(.release == \"$1\" and .property == \"$2\").verdict] == [\"$3\"]"; }

run 0 sweep "${small[@]}" --json
cp out whole.json
holds '(.results | length) == (.releases | length) * 3 and .releases[-1] == ["reference"]'
cell 1.15.0 no-false-success violated
cell 1.26.0 terminal-before-removal violated
cell 1.27.0 terminal-before-removal holds
cell reference can-run holds

# Shards, merged in any order and searched with any number of threads, give the whole.
for shard in 1 2 3; do
  run 0 sweep "${small[@]}" --shard "$shard/3" --threads "$shard" --json
  cp out "$shard.json"
done
run 0 sweep --merge 3.json 1.json 2.json --json
cmp out whole.json
run 0 sweep --merge 1.json 2.json 3.json
grep -qE '^  terminal-before-removal +X .* \.$' out || fail "no row in the matrix"

run 2 sweep --merge 1.json 3.json
says 'missing shard 2/3'
run 2 sweep --merge 1.json 2.json 2.json 3.json
says 'shard 2/3 is also in 2.json'
run 0 sweep "${small[@]}" --faults none --shard 2/3 --json
cp out other.json
run 2 sweep --merge 1.json other.json 3.json
says 'other.json: is not of the same sweep as 1.json'
jq 'del(.results[-1])' 2.json >short.json
run 2 sweep --merge 1.json short.json 3.json
says 'lacks can-run on'
head -c 300 2.json >cut.json
run 2 sweep --merge 1.json cut.json 3.json
says cut.json
: >empty.json
run 2 sweep --merge 1.json empty.json 3.json
says 'empty.json: is empty'
run 2 sweep --merge
run 2 sweep --merge 1.json --shard 1/3
run 2 sweep 1.json 2.json
says 'add --merge'
for shard in 0/3 4/3 1/0 1 a/b; do
  run 2 sweep --shard "$shard"
  says "--shard: '$shard' is not I/N"
done

# What a shard left open stays open in the whole.
run 3 sweep "${small[@]}" --shard 2/3 --time 0.001 --json
cp out open.json
run 3 sweep --merge 1.json open.json 3.json --json
holds 'any(.results[]; .verdict == "inconclusive")'
