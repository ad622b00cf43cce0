"""Finds what the lab needs, and names all that is missing at once."""

import importlib.util
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .isolation import HIDDEN, SEARCH_PATH
from .layout import BIN, CNI
from .support import LabError

# With the Debian package of each.
CONTROL_PLANE_PROGRAMS = {"ip": "iproute2", "openssl": "openssl", "etcd": "etcd-server"}
NODE_PROGRAMS = {
    "unshare": "util-linux",
    "nsenter": "util-linux",
    "setpriv": "util-linux",
    "containerd": "containerd",
    "ctr": "containerd",
    "runc": "runc",
    "busybox": "busybox-static",
}
MODULES = {"grpc": "python3-grpcio", "google.protobuf": "python3-protobuf"}
PLUGINS = ("bridge", "host-local", "loopback")
OPTIONAL_BINARIES = ("kube-controller-manager", "kubectl")


def find(kubernetes: Path, cni: Path | None, binaries: Sequence[str] = ()) -> dict[Path, Path]:
    """What to share with the isolation. Without CNI plugins, only a control plane is meant."""
    missing = [] if os.geteuid() == 0 else ["root: the lab makes namespaces and mounts; use sudo"]
    programs = CONTROL_PLANE_PROGRAMS | (NODE_PROGRAMS if cni else {})
    visible = os.pathsep.join(p for p in SEARCH_PATH.split(os.pathsep) if not _hidden(p))
    missing += [
        f"the program {name} (Debian package {package})"
        for name, package in programs.items()
        if not shutil.which(name, path=visible)
    ]

    shares = {}
    needed = ["kube-apiserver", *(["kubelet"] if cni else []), *binaries]
    for name in dict.fromkeys((*needed, *OPTIONAL_BINARIES)):
        places = [kubernetes / "bin" / name, kubernetes / name]
        if found := [p for p in places if p.is_file() and os.access(p, os.X_OK)]:
            shares[BIN / name] = found[0]
        elif name in needed:
            missing.append(f"the program {name}, in {kubernetes} or {kubernetes / 'bin'} (--k8s)")
    if cni:
        shares[CNI] = cni
        missing += _missing_for_node(cni)
    if missing:
        raise LabError("the lab needs:" + "".join(f"\n  {line}" for line in missing))
    return shares


def _missing_for_node(cni: Path) -> list[str]:
    missing = [
        f"the CNI plugin {name} in {cni} (Debian package containernetworking-plugins; --cni)"
        for name in PLUGINS
        if not (cni / name).is_file()
    ]
    missing += [
        f"the module {name} for {sys.executable} (Debian package {package})"
        for name, package in MODULES.items()
        if not _importable(name)
    ]
    busybox = shutil.which("busybox", path=SEARCH_PATH)
    if busybox and b"/ld-linux" in Path(busybox).read_bytes()[:4096]:
        missing.append(f"a static busybox, which {busybox} is not (Debian package busybox-static)")
    if _hidden(sys.executable):
        missing.append(f"a Python outside {', '.join(HIDDEN[:6])}, which the lab hides")
    return missing


def _hidden(path: str) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in HIDDEN)


def _importable(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except ModuleNotFoundError:
        return False
