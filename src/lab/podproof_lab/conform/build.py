"""The build under test, the model that it is held to, and what comes of a comparison."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from .. import checker
from ..support import Json, LabError


class Outcome(StrEnum):
    SAME = "same"
    CAME_BACK = "came-back"
    WENT = "went"
    REJECTED = "rejected"
    UNDECIDED = "undecided"
    ERROR = "error"
    SKIPPED = "skipped"


DIFFERENCES = (Outcome.CAME_BACK, Outcome.WENT, Outcome.REJECTED)


@dataclass
class Result:
    # bug, scenario or fuzz
    kind: str
    name: str
    outcome: Outcome
    text: str
    details: list[str] = field(default_factory=list)


@dataclass
class Build:
    program: Path
    out: Path
    logs: Path | None
    # The options that every lab gets.
    lab_options: list[str]
    release: str
    minor: int
    # podproof's options for the model.
    model: list[str]

    def ask(self, *words: object) -> Json:
        return checker.ask(self.program, *words, *self.model)

    def lab(self, label: str, *words: object) -> Json:
        """A lab takes a process of its own, which ends with this one."""
        argv = ["setpriv", "--pdeathsig", "KILL", sys.executable, "-X", "utf8", "-B", "-P", "-m"]
        argv += ["podproof_lab", *map(str, words), *self.lab_options, "--json"]
        argv += [f"--out={self.out}", *([f"--logs={self.logs / label}"] if self.logs else [])]
        run = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        _, complains, cause = run.stderr.rpartition("podproof-lab: ")
        if complains or not run.stdout:
            raise LabError(cause.strip() or f"the lab ended with status {run.returncode}")
        report: Json = json.loads(run.stdout)
        return report
