"""Calls to the podproof program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from .layout import BIN
from .support import UNUSABLE, Json, LabError

INSIDE = BIN / "podproof"


def locate() -> Path:
    found = shutil.which(os.environ.get("PODPROOF") or "podproof")
    if not found:
        raise LabError("the lab needs the program podproof: beside it, on PATH or in $PODPROOF")
    return Path(found)


def ask(program: Path, *words: object, given: Json | list[Json] | None = None) -> Json:
    run = subprocess.run(
        [program, *map(str, words), "--json"],
        input=json.dumps(given) if given else "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode == UNUSABLE or not run.stdout:
        cause = run.stderr.strip().removeprefix("podproof: ")
        raise LabError(cause or f"podproof {words[0]} ended with status {run.returncode}")
    answer: Json = json.loads(run.stdout)
    return answer
