"""Pid 1 of the node, in namespaces nested inside the lab's. Killing it is a power cut."""

import os
import signal
import sys

from . import mounts


def main() -> None:
    if os.getpid() != 1:
        sys.exit("only the lab starts this")
    outer_pid = os.readlink("/proc/self")  # /proc is still the lab's
    mounts.mount("proc", "/proc", "proc")
    mounts.mount("tmpfs", "/run", "tmpfs")
    mounts.shield_sysctls()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print(outer_pid, flush=True)
    while True:
        signal.pause()


if __name__ == "__main__":
    main()
