#!/bin/sh
# Starts the lab from a build folder or an installation.
set -eu
here=$(dirname "$(readlink -f "$0")")
for folder in "$here/lab" "$here/@PODPROOF_LAB_FROM_BIN@"; do
  [ -d "$folder/podproof_lab" ] && break
done
export PYTHONPATH="$folder${PYTHONPATH:+:$PYTHONPATH}"
[ -x "$here/podproof" ] && export PODPROOF="${PODPROOF:-$here/podproof}"

# Debian's modules serve only Debian's Python, which need not be the first on the path.
usable=
for python in python3 /usr/bin/python3; do
  path=$("$python" -c 'import sys; assert sys.version_info >= (3, 11); print(sys.executable)' \
    2>/dev/null) || continue
  usable=$path
  "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("grpc"))' && break
done
if [ -z "$usable" ]; then
  echo "podproof-lab: the lab needs Python 3.11 or later (Debian package python3)" >&2
  exit 2
fi
# The daemons can read this environment, so it has none of the caller's secrets.
exec env -i PATH="$PATH" PYTHONPATH="$PYTHONPATH" PODPROOF="${PODPROOF:-}" HOME="${HOME:-/}" \
  TMPDIR="${TMPDIR:-/tmp}" "$usable" -X utf8 -B -P -m podproof_lab "$@"
