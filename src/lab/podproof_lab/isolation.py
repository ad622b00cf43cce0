"""Runs a function as pid 1 of new net, mount, pid, uts, ipc and cgroup namespaces.

They have no route out. The root file system, /sys, all cgroups and all sysctls but the network's
are read-only, and all state is on tmpfs. When pid 1 ends, the kernel ends every process and mount.
"""

import os
import signal
import socket
import sys
import traceback
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

from . import mounts
from .layout import BIN, LAB, LOGS, NODE, NODE_IP, PYTHON_PATH
from .support import INTERRUPTED, UNUSABLE, LabError, complain, say, sh

NEW_MOUNT, NEW_CGROUP, NEW_UTS, NEW_IPC, NEW_PID, NEW_NET = (
    1 << bit for bit in (17, 25, 26, 27, 29, 30)
)
PR_SET_PDEATHSIG = 1
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
HIDDEN = (
    *("/run", "/var/lib", "/var/log", "/var/tmp", "/tmp", "/opt", "/dev/shm"),
    *("/etc/containerd", "/etc/cni", "/etc/kubernetes"),
)
SEARCH_PATH = os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin"
# From a path inside to the file or folder outside that appears there.
Shares = Mapping[Path, Path]

_isolated = False


def require_isolation() -> None:
    if not _isolated:
        raise LabError("daemons start only inside the isolation")


def run(main: Callable[[], int], readable: Shares, writable: Shares) -> int:
    """Returns main's exit status. Call it before starting any thread."""
    readable = {**readable, PYTHON_PATH / Path(__file__).parent.name: Path(__file__).parent}

    def inside() -> int:
        os.setsid()
        try:
            _enter(readable, writable)
        except OSError as error:
            raise LabError(_refusal(error)) from error
        try:
            status = main()
        finally:
            attempts = outside_attempts()
            say(f"{attempts} attempts to reach an address outside the lab")
        if attempts:
            raise LabError("the run does not count: something tried to leave the lab")
        return status

    def holder() -> int:
        # A new pid namespace takes in children only, and its maker can never fork again.
        try:
            mounts.checked(mounts.libc.unshare(NEW_PID), "unshare")
        except OSError as error:
            raise LabError(_refusal(error)) from error
        return _in_child(inside, signal.SIGKILL)

    return _in_child(holder, signal.SIGTERM)


def outside_attempts() -> int:
    """How many packets had no route."""
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(values[names.index("OutNoRoutes")])


def _refusal(error: OSError) -> str:
    return (
        f"cannot isolate the lab: {error.filename}: {error.strerror}; "
        "it needs root with CAP_SYS_ADMIN and CAP_NET_ADMIN"
    )


def _in_child(function: Callable[[], int], stop_with: signal.Signals) -> int:
    """Waits until the child is gone, also after a signal."""
    sys.stdout.flush()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    child = os.fork()
    if child == 0:
        status = UNUSABLE
        try:
            mounts.libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            status = function()
            sys.stdout.flush()
        except LabError as error:
            complain(error)
        except KeyboardInterrupt:
            status = INTERRUPTED
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)

    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True
        os.kill(child, stop_with)

    handlers = {number: signal.signal(number, stop) for number in STOP_SIGNALS}
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    # Until it is reaped, its id cannot go to another process.
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status < 0 and not stopped:
        complain(f"the lab was ended by signal {-status}")
    return INTERRUPTED if stopped else UNUSABLE if status < 0 else status


def _enter(readable: Shares, writable: Shares) -> None:
    global _isolated
    namespaces = NEW_MOUNT | NEW_CGROUP | NEW_UTS | NEW_IPC | NEW_NET
    mounts.checked(mounts.libc.unshare(namespaces), "unshare")
    mounts.stop_propagation()
    mounts.mount("proc", "/proc", "proc")
    _replace_files({**readable, **writable})
    mounts.shield_sysfs()
    mounts.shield_sysctls()
    for path in (Path("/"), *readable):
        mounts.make_read_only(path)

    os.environ.clear()
    os.environ.update(PATH=SEARCH_PATH, HOME=str(LAB), TZ="UTC", PYTHONPATH=str(PYTHON_PATH))
    os.environ["PODPROOF"] = str(BIN / "podproof")
    # Old kubelets would ask a cloud metadata service for credentials.
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    _add_network()
    _isolated = True


def _replace_files(shares: Shares) -> None:
    handles = {inside: os.open(outside, os.O_PATH) for inside, outside in shares.items()}
    os.chdir("/")
    for path in filter(os.path.isdir, HIDDEN):
        mounts.mount(path, path, "tmpfs")
    LOGS.mkdir(parents=True)
    for inside, handle in handles.items():
        source = Path(f"/proc/self/fd/{handle}")
        inside.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            inside.mkdir(exist_ok=True)
        else:
            inside.touch()
        mounts.bind(source, inside)
        os.close(handle)
    # Later imports find the package even if its folder is hidden now.
    package = Path(__file__).parent.name
    sys.modules[package].__path__ = [str(PYTHON_PATH / package)]
    covers = {
        "/etc/hosts": f"127.0.0.1 localhost\n{NODE_IP} {NODE}\n",
        "/etc/resolv.conf": "",
        "/etc/machine-id": uuid.uuid4().hex,
    }
    for path in filter(os.path.exists, covers):
        mounts.cover_file(path, covers[path])
    if os.path.exists("/dev/kmsg"):
        mounts.bind("/dev/null", "/dev/kmsg")


def _add_network() -> None:
    """A bridge without an uplink carries the node's address and the pods."""
    socket.sethostname(NODE)
    sh("ip", "link", "set", "lo", "up")
    sh("ip", "link", "add", "cni0", "address", "02:00:00:00:00:01", "type", "bridge")
    sh("ip", "address", "add", NODE_IP + "/16", "dev", "cni0")
    sh("ip", "link", "set", "cni0", "up")
