# shellcheck shell=bash
# For scripts whose first argument is the program.
podproof=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
err=$scratch/err

fail() {
  echo "line ${BASH_LINENO[-2]}: $*" >&2
  head -c 20000 "$out" "$err" >&2
  exit 1
}

# Takes the expected exit status, then the arguments.
run() {
  local expected=$1 status=0
  shift
  "$podproof" "$@" >"$out" 2>"$err" || status=$?
  ((status == expected)) || fail "exit status $status, expected $expected"
}

says() { grep -qF -- "$1" "$out" "$err" || fail "missing: $1"; }
lacks() { if grep -qF -- "$1" "$out"; then fail "unexpected: $1"; fi; }
holds() { jq -e "$1" "$out" >/dev/null || fail "not true: $1"; }
