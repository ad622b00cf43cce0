#!/usr/bin/env bash
# The specification in the folder that is the second argument is what the model gives.
set -euo pipefail
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/../compare/common.sh"
docs=$2

# A spoiled copy is checked in the same run, to show that the check can fail.
spoiled=$scratch/spoiled
mkdir "$spoiled"
cp "$docs"/specification* "$spoiled"
sed -i 's/| holds |/| broken |/' "$spoiled/specification.md"
sed -i '$d' "$spoiled/specification-phase.svg"
run 1 spec --check "$docs" --check "$spoiled"
lacks "$docs/"
says "$spoiled/specification.md is stale"
says "$spoiled/specification-phase.svg is stale"

run 3 spec --time 0.001 --out "$scratch/none"
[[ ! -e $scratch/none/specification.md ]] || fail "wrote what was not finished"
