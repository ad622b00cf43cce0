"""Named processes. Each leads a process group of its own, and only that group is signalled."""

import contextlib
import os
import re
import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .isolation import require_isolation
from .layout import BIN, LOGS
from .support import LabError, require, sh


@dataclass(frozen=True)
class Version:
    text: str
    minor: int

    @staticmethod
    def of(program: str) -> "Version":
        printed = sh(BIN / program, "--version")
        found = re.search(r"v((\d+)\.(\d+)\.[-.\w]+)", printed)
        if not found:
            raise LabError(f"{program} --version names no version: {printed.strip()}")
        # A build outside a git checkout calls itself 0.0.0.
        return Version(found[1], int(found[3]) if found[2] == "1" else 999)


class Daemons:
    def __init__(self) -> None:
        require_isolation()
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._processes

    def start(
        self, name: str, argv: Sequence[object], piped: bool = False
    ) -> subprocess.Popen[bytes]:
        with open(LOGS / f"{name}.log", "ab") as log:
            self._processes[name] = subprocess.Popen(
                [str(word) for word in argv],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else log,
                stderr=log,
                start_new_session=True,
            )
        return self._processes[name]

    def check(self) -> None:
        """Raises LabError if one has ended by itself."""
        for name, process in list(self._processes.items()):
            if process.poll() is not None and name in self._processes:
                lines = (LOGS / f"{name}.log").read_text(errors="replace").splitlines()
                # A Go program's last lines are only the bottom of a stack.
                panic = next((i for i, text in enumerate(lines) if text.startswith("panic: ")), -1)
                shown = lines[-5:] if panic < 0 else lines[panic : panic + 16]
                raise LabError(f"{name} ended; its log ends:\n" + "\n".join(shown))

    def require(self, condition: Callable[[], object], timeout: float, what: str) -> None:
        def reached() -> object:
            self.check()
            return condition()

        require(reached, timeout, what)

    def send(self, name: str, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._processes[name].pid, number)

    def kill(self, name: str) -> None:
        if name in self._processes:
            self.send(name, signal.SIGKILL)
            self.reap(name)

    def reap(self, name: str) -> None:
        process = self._processes.pop(name)
        process.wait()
        # An unreaped child of nsenter would keep the node's pid namespace alive.
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-process.pid, 0)
