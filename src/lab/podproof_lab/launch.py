"""The options that all commands have, and the way into the isolation."""

import argparse
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from . import checker, isolation, requirements
from .layout import LOGS, OUT
from .support import LabError


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is no positive whole number")
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--k8s", metavar="DIR", type=Path, help="the Kubernetes binaries, in DIR or DIR/bin")
    add("--out", metavar="DIR", type=Path, help="where to write the recordings")
    add(
        "--logs",
        metavar="DIR",
        type=Path,
        help="keep the daemons' logs in this new or empty folder",
    )
    add(
        "--cni",
        metavar="DIR",
        type=Path,
        default=Path("/usr/lib/cni"),
        help="the CNI plugins (default: %(default)s)",
    )
    add(
        "--feature-gates", metavar="G=BOOL,..", default="", help="for the kubelet and control plane"
    )
    add("--json", action="store_true", help="print the report as JSON")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kubelet", metavar="V", help="the model's release (default: the binary's own)")
    add(
        "--set",
        metavar="S=on|off,..",
        action="append",
        default=[],
        help="switches of the model that the build has changed",
    )


def isolated(
    options: argparse.Namespace,
    main: Callable[[], int],
    program: Path,
    binaries: Sequence[str] = (),
) -> int:
    if not options.k8s or not options.out:
        raise LabError("--k8s DIR and --out DIR are required")
    readable = requirements.find(options.k8s, options.cni, binaries)
    readable[checker.INSIDE] = program
    writable = {OUT: _folder("--out", options.out)}
    if options.logs:
        writable[LOGS] = _folder("--logs", options.logs)
        if os.listdir(options.logs):
            raise LabError(f"--logs: {options.logs} is not empty")
    return isolation.run(main, readable, writable)


def _folder(option: str, path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"{option}: cannot make the folder {path}: {error.strerror}") from error
    return path
