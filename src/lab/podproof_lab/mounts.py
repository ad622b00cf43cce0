"""The mounts that keep a kubelet from changing its host."""

import ctypes
import os
import re
import uuid
from pathlib import Path

from .layout import LAB

MS_RDONLY, MS_REMOUNT, MS_BIND, MS_REC, MS_PRIVATE = 1, 32, 1 << 12, 1 << 14, 1 << 18
MNT_DETACH = 2
KUBELET_SYSCTLS = (
    "vm/overcommit_memory",
    "vm/panic_on_oom",
    "kernel/panic",
    "kernel/panic_on_oops",
    "kernel/keys/root_maxkeys",
    "kernel/keys/root_maxbytes",
)
libc = ctypes.CDLL(None, use_errno=True)
Place = str | Path


def checked(result: int, what: str) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), what)


def mount(source: Place, target: Place, kind: str = "", flags: int = 0, options: str = "") -> None:
    places = os.fsencode(source), os.fsencode(target)
    result = libc.mount(*places, kind.encode(), ctypes.c_ulong(flags), options.encode())
    checked(result, f"mount {target}")


def bind(source: Place, target: Place) -> None:
    mount(source, target, flags=MS_BIND)


def stop_propagation() -> None:
    mount("", "/", flags=MS_REC | MS_PRIVATE)


def make_read_only(target: Place) -> None:
    # With MS_BIND this changes only our own mount, never the shared superblock.
    mount("", target, flags=MS_REMOUNT | MS_BIND | MS_RDONLY)


def cover_file(target: Place, text: str) -> None:
    """Puts a private plain file over the target."""
    stand_in = LAB / "covers" / uuid.uuid4().hex
    stand_in.parent.mkdir(exist_ok=True)
    stand_in.write_text(text)
    bind(stand_in, target)


def shield_sysctls() -> None:
    """Makes global sysctls unwritable. Those that the kubelet insists on become plain files."""
    bind("/proc/sys", "/proc/sys")
    bind("/proc/sys/net", "/proc/sys/net")  # belongs to our network namespace
    make_read_only("/proc/sys")
    for name in KUBELET_SYSCTLS:
        path = Path("/proc/sys", name)
        if path.exists():
            cover_file(path, path.read_text())
    cover_file("/proc/sys/kernel/random/boot_id", f"{uuid.uuid4()}\n")


def shield_sysfs() -> None:
    """Replaces /sys, with its cgroups, by a read-only one that shows our namespaces."""
    mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
    cgroups = [m for m in mounts if m[2] in ("cgroup", "cgroup2") and m[1].startswith("/sys/")]
    libc.umount2(b"/sys", MNT_DETACH)
    mount("sysfs", "/sys", "sysfs")
    make_read_only("/sys")
    if any(m[1] != "/sys/fs/cgroup" for m in cgroups):
        mount("tmpfs", "/sys/fs/cgroup", "tmpfs")
    generic = re.compile("r[ow]$|no(suid|dev|exec)$|.*atime$|release_agent=")
    for _, target, kind, options, *_ in cgroups:
        os.makedirs(target, exist_ok=True)
        kept = [o for o in options.split(",") if kind == "cgroup" and not generic.match(o)]
        mount(kind, target, kind, 0, ",".join(kept))
        make_read_only(target)
    make_read_only("/sys/fs/cgroup")
