#!/usr/bin/env bash
# The check that every build runs refuses each include that crosses a wall, however it is spelt.
set -euo pipefail
cmake=$1
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cp -r "$2"/{cmake,include,model,proofs,src} "$root"

# FOLDER HEADER [USES]
check() {
  echo "#include $2" >"$root/$1/planted.cpp"
  "$cmake" -DROOT="$root" -DFILES="$root/$1/planted.cpp" -DUSES="${3:-}" \
    -P "$root/cmake/CheckIncludes.cmake" 2>&1
}

refused() {
  local said
  if said=$(check "${@:2}") || [[ $(tr -s ' \n' ' ' <<<"$said") != *"$1"* ]]; then
    echo "$2 may include $3: $said"
    exit 1
  fi
}

check model/kubelet '"engine/ir/system.hpp"' ir
check src/report '"results/check.hpp"' results
check src/jobs/check '"engine/search/explore.hpp"' search

# To list the room is not enough.
refused 'model must not know engine/search' model/kubelet '"engine/search/explore.hpp"' search
refused 'model must not know results' model '"results/reductions.hpp"' results
refused 'model must not know json' model/api '<nlohmann/json.hpp>'
refused 'engine must not know model' src/engine/search '"model/model.hpp"' model
refused 'engine must not know public' src/engine/ir '<podproof/pod.hpp>'
refused 'kube must not know model' src/kube '<model/config.hpp>' model
refused 'status must not know bridge' src/status '"bridge/exits.hpp"' bridge
refused 'status must not know engine/ir' src/status/protocol '"engine/ir/system.hpp"' ir
refused 'public must not know status' include/podproof '"status/phase.hpp"' status
refused 'jobs must not know report' src/jobs/audit '"report/text.hpp"' report
refused 'report must not know jobs/check' src/report/html '"../../jobs/check/check.hpp"' check
refused 'cli must not know engine/smt' src/cli '"engine/smt/bounded.hpp"' smt
refused 'search is not in' src/engine/ir '"engine/search/explore.hpp"'
