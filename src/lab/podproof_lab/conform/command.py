"""The options."""

import argparse
import json
import os
import re
from pathlib import Path

from .. import checker, feature_gates, launch
from ..daemons import Version
from ..layout import OUT
from ..support import FINE, LabError, show
from . import plan, report
from .build import Build

VERSIONS = f".versions-{os.getpid()}"


def add_options(parser: argparse.ArgumentParser) -> None:
    launch.add_options(parser)
    launch.add_model_options(parser)
    add, positive = parser.add_argument, launch.positive
    add("--junit", metavar="FILE", type=Path, help="also write the results as JUnit XML")
    add("--time", metavar="S", type=positive, default=600, help="for all (default: 600)")
    add("--seed", metavar="N", type=int, default=1, help="of the first random pods (default: 1)")
    add("--jobs", metavar="N", type=positive, default=3, help="labs at once (default: 3)")


def _write_versions() -> int:
    names = ("kubelet", "kube-apiserver")
    (OUT / VERSIONS).write_text("".join(Version.of(name).text + "\n" for name in names))
    return FINE


def _check_junit(junit: Path, out: Path | None) -> None:
    if junit.is_dir() or not (junit.parent.is_dir() or junit.parent == out):
        raise LabError(f"--junit: cannot write {junit}")
    if junit.is_file() and junit.stat().st_size and b"<testsuite" not in junit.read_bytes():
        raise LabError(f"--junit: {junit} exists, and is no JUnit report")


def _new_folder(out: Path) -> Path:
    number = 1
    while True:
        try:
            (out / f"run-{number:02}").mkdir()
            return out / f"run-{number:02}"
        except FileExistsError:
            number += 1


def build_for(options: argparse.Namespace, program: Path, built: str, server: str) -> Build:
    """`built` and `server` are the versions that the kubelet and the API server give."""
    if not options.kubelet and not built.startswith("1."):
        raise LabError(f"the kubelet calls itself {built}; name its release with --kubelet")
    release = options.kubelet or built
    gates = feature_gates.merged(options.feature_gates)
    model = [f"--kubelet={release}", *(f"--set={each}" for each in options.set)]
    model += feature_gates.option(feature_gates.modelled(program, gates))
    model += [f"--control-plane={server}"] * (server != built)
    named = checker.ask(program, "list", "switches", *model)["kubelet"]
    minor = re.match(r"1\.(\d+)", named)
    lab = [f"--k8s={options.k8s}", f"--cni={options.cni}", *feature_gates.option(gates)]
    return Build(
        program, options.out, options.logs, lab, named, int(minor[1]) if minor else 999, model
    )


def run(options: argparse.Namespace) -> int:
    program = checker.locate()
    if options.junit:
        _check_junit(options.junit, options.out)
    if options.kubelet:
        build_for(options, program, "", "")
    if status := launch.isolated(options, _write_versions, program):
        return status
    built, server = (options.out / VERSIONS).read_text().split()
    (options.out / VERSIONS).unlink()
    build = build_for(options, program, built, server)
    build.out = _new_folder(options.out)

    results = plan.play_all(*plan.parts_for(build, options.seed), options.time, options.jobs)
    if options.json:
        show(json.dumps(report.as_json(built, build.release, results), indent=1))
    else:
        show(report.as_text(built, build.release, results))
    if options.junit:
        try:
            options.junit.write_bytes(report.as_junit(results))
        except OSError as error:
            raise LabError(f"--junit: cannot write {options.junit}: {error.strerror}") from error
    return report.exit_status(results)
