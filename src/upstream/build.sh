#!/usr/bin/env bash
# build.sh RELEASE FOLDER: builds the tools that go.mod lists, of that release, into FOLDER/bin.
set -euo pipefail
release=${1#v}
if [[ ! $release =~ ^1\.([0-9]+)\.([0-9]+)$ ]]; then
  echo "upstream: '$1' is no release; give one like 1.37.2" >&2
  exit 2
fi
minor=${BASH_REMATCH[1]} patch=${BASH_REMATCH[2]}
if ! command -v go >/dev/null; then
  echo "upstream: install Go 1.26 or newer" >&2
  exit 2
fi
mkdir -p "$2/bin"
folder=$(cd "$2" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")"

# A go.mod like ours, for another release. Kubernetes requires its staging modules at v0.0.0 and
# replaces them with folders of its own repository, so each needs a replace line here.
write_modfile() {
  local theirs module
  theirs=$(cd / && go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$release")
  {
    echo "module $(go list -m)"
    grep -E '^(go|godebug) ' "$theirs"
    echo "require k8s.io/kubernetes v$release"
    go mod edit -json | jq -r '"tool " + .Tool[].Path'
    for module in $(go mod edit -json "$theirs" | jq -r '.Replace[].Old.Path'); do
      echo "replace $module => $module v0.$minor.$patch"
    done
  } >"$1"
}

modfile=go.mod
if ! grep -q "k8s.io/kubernetes v$release\b" go.mod; then
  modfile=$folder/go.mod
  write_modfile "$modfile"
fi

# Without these a program calls itself v0.0.0-master.
version=k8s.io/component-base/version
flags="-s -w -X $version.gitVersion=v$release -X $version.gitMajor=1 -X $version.gitMinor=$minor"
mode=readonly
[[ $modfile == go.mod ]] || mode=mod
CGO_ENABLED=0 go build -modfile "$modfile" -mod "$mode" -trimpath -ldflags "$flags" \
  -o "$folder/bin/" tool
