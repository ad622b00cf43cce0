#!/usr/bin/env bash
# The command line of `podproof audit`. Arguments: the program, and the unpacked recordings.
set -euo pipefail
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/../compare/common.sh"
data=$2
flips=$data/recordings/1.34.3/preempt-slow-api.jsonl
warns=$data/recordings/1.29.4/reboot-init.jsonl

audit() { run "$1" audit "${@:2}"; }
has() { grep -qF -- "$2" "$1" || fail "missing: $2"; }

# Severities decide the exit status.
audit 1 "$flips"
has "$out" 'error terminal-phase-immutable (14 findings)'
has "$out" 'and 11 more'
audit 0 "$flips" --fail-on never
audit 0 "$flips" --ignore terminal-phase-immutable --ignore terminal-implies-stopped,init-order
audit 0 "$warns"
audit 1 "$warns" --fail-on warning

audit 1 "$flips" --json --kubelet v1.34.3-eks-1a2b
holds '.version == 1 and .events == 289 and .pods == 40 and .errors == (.findings | length)'
holds '.release == "kubelet 1.34.3" and .skipped == []'
holds '.findings[1] | .rule == "terminal-phase-immutable" and .severity == "error" and .event == 7
  and .before == "Failed (Preempting)" and .after == "Succeeded" and .time != null and .uid != ""'

# Other forms of the same events give the same findings.
findings() { jq -c '[.findings[] | [.rule, .severity, .uid, .event]]' "$out"; }
expected=$(findings)
for form in '.[]' '.[].object' '.' 'map(.object)' '{kind: "List", items: map(.object)}' \
  '.[].object | del(.kind, .metadata.managedFields)' \
  '.[] | {kind: "Event", verb: "patch", stage: "ResponseComplete", responseObject: .object}'; do
  jq -s "$form" "$flips" | gzip | audit 1 --json -
  [[ $(findings) == "$expected" ]] || fail "other findings for $form"
done

audit 0 "$data/formats/1.34.3/watch.yaml" --json
holds '.skipped | any(.rule == "eventually-restarted" and (.reason | contains("managedFields")))'
audit 0 "$data/formats/1.34.3/list.json"
has "$out" 'skipped: terminal-phase-immutable'

# The manual has every rule.
audit 0 --rules
while read -r rule _; do
  has "$(dirname "$0")/../../docs/audit.md" "| \`$rule\` |"
done <"$out"

# Bad usage and input.
audit 2 "$flips" --ignore init-ordre
has "$err" "did you mean 'init-order'"
audit 2 "$flips" --fail-on fatal
audit 2 "$flips" --junit "$scratch/no/such/folder"
audit 2
audit 2 "$data/formats/1.34.3/watch-table.txt" --json
has "$err" 'kubectl get pods -A -o json'
[[ ! -s $out ]] || fail 'a report without input'
head -c -100 "$flips" | audit 1 - --json
holds '.events == 288 and .errors == 28'
has "$err" '<stdin>:289: the input is truncated'
sed '8s/^{/{{/' "$flips" | audit 2 - --json
holds '.events == 7 and .errors == 2 and (.error | startswith("<stdin>:8: invalid JSON"))'

# Text from a pod reaches neither the terminal nor the markup raw.
hostile=$scratch/hostile.json
jq -c '.object.metadata.name = "a\u001b[2J\u009b<&\"]]>"' "$flips" >"$hostile"
for format in --all --json --junit=- --fail-on=error; do
  audit 1 "$hostile" "$format"
  if LC_ALL=C grep -q $'[\x1b\x9b]' "$out"; then fail "a control character with $format"; fi
done
audit 1 "$hostile" --junit "$scratch/junit.xml"
python3 - "$scratch/junit.xml" <<'PYTHON' || fail 'the JUnit report is wrong'
import sys
import xml.etree.ElementTree as xml

suite = xml.parse(sys.argv[1]).getroot()[0]
failed = [case.get("name") for case in suite if case.find("failure") is not None]
assert failed == ["terminal-phase-immutable", "terminal-implies-stopped"], failed
assert suite.get("failures") == "2" and suite.get("tests") == str(len(suite))
PYTHON

# A finding appears while the stream is still open, and an interrupt finishes the report.
mkfifo "$scratch/events" "$scratch/report"
"$podproof" audit - <"$scratch/events" >"$scratch/report" &
watcher=$!
exec {events}>"$scratch/events" {report}<"$scratch/report"
head -n 5 "$flips" | jq .object >&"$events"
read -r -t 60 line <&"$report" || fail 'no finding before the end of the stream'
[[ $line == 'error terminal-implies-stopped'* ]] || fail "unexpected: $line"
kill -INT "$watcher"
timeout 60 cat <&"$report" >"$out"
has "$out" '5 events of'
