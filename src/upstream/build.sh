#!/usr/bin/env bash
# build.sh FOLDER RELEASE [--adapter-only] [--checkout DIR]: builds status-adapter, and the tools that
# go.mod lists, into FOLDER/RELEASE/bin. Those of a checkout go to FOLDER/checkout/bin.
set -euo pipefail

refuse() {
  echo "upstream: $1" >&2
  exit 2
}

cache=$1 release='' checkout='' packages=(./status-adapter tool)
shift
while (($# > 0)); do
  case $1 in
    --adapter-only) packages=(./status-adapter) ;;
    --checkout)
      grep -qsx 'module k8s.io/kubernetes' "${2:-/dev/null}/go.mod" ||
        refuse "--checkout needs the top folder of a checkout of Kubernetes"
      checkout=$(cd "$2" && pwd)
      shift
      ;;
    -*) refuse "unknown option '$1'; valid choices: --adapter-only, --checkout DIR" ;;
    *)
      [[ -z $release ]] || refuse "give one release, not $release and $1"
      release=${1#v}
      ;;
  esac
  shift
done
[[ $release =~ ^1\.([0-9]+)\.([0-9]+)$ ]] || refuse "'$release' is no release; give one like 1.37.2"
minor=${BASH_REMATCH[1]} patch=${BASH_REMATCH[2]}
command -v go >/dev/null || refuse "install Go 1.26 or newer"
if ((minor < 36 && ${#packages[@]} > 1)); then
  echo "upstream: status-adapter is left out; it is not known to build before 1.36" >&2
  packages=(tool)
fi

folder=$cache/$release
[[ -z $checkout ]] || folder=$cache/checkout
mkdir -p "$folder/bin"
folder=$(cd "$folder" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")"
export GOWORK=off

# A go.mod like ours, for another release or a checkout. Kubernetes requires its staging modules at
# v0.0.0 and replaces them with folders of its own repository, so each needs a replace line here.
write_modfile() {
  local theirs=$checkout/go.mod
  [[ -n $checkout ]] || theirs=$(cd / && go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$release")
  {
    echo "module $(go list -m)"
    grep -E '^(go|godebug) ' "$theirs"
    echo "require k8s.io/kubernetes v$release"
    go mod edit -json | jq -r '"tool " + .Tool[].Path'
    [[ -z $checkout ]] || echo "replace k8s.io/kubernetes => \"$checkout\""
    go mod edit -json "$theirs" | jq -r --arg top "$checkout" --arg staged "v0.$minor.$patch" '
      .Replace[] | "replace \(.Old.Path) => " +
        if .New.Version then "\(.New.Path) \(.New.Version)"
        elif $top == "" then "\(.Old.Path) \($staged)"
        elif .New.Path | startswith("/") then .New.Path | tojson
        else "\($top)/\(.New.Path)" | tojson end'
  } >"$1"
}

modfile=go.mod
if [[ -n $checkout ]] || ! grep -q "k8s.io/kubernetes v$release\b" go.mod; then
  modfile=$folder/go.mod
  write_modfile "$modfile"
fi

# Without these a program calls itself v0.0.0-master.
version=k8s.io/component-base/version
flags="-s -w -X $version.gitVersion=v$release -X $version.gitMajor=1 -X $version.gitMinor=$minor"
mode='readonly'
[[ $modfile == go.mod ]] || mode=mod
CGO_ENABLED=0 go build -modfile "$modfile" -mod "$mode" -trimpath -ldflags "$flags" \
  -o "$folder/bin/" "${packages[@]}"
