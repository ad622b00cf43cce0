"""`podproof-lab record`: runs fixed scenarios, and keeps their streams."""

import argparse
import fnmatch
import json
import time

from . import checker, feature_gates, launch
from .layout import OUT
from .scenarios import SCENARIOS, Scene
from .support import FINE, UNUSABLE, Json, LabError, in_parallel, say, show


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="names, patterns or all")
    parser.add_argument("--list", action="store_true", help="list the scenarios")
    launch.add_options(parser)


def _named(patterns: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for pattern in patterns or [""]:
        matches = fnmatch.filter(SCENARIOS, "*" if pattern == "all" else pattern)
        if not matches:
            choices = ", ".join(["all", *sorted(SCENARIOS)])
            raise LabError(f"no scenario matches '{pattern}'; valid choices: {choices}")
        names |= dict.fromkeys(matches)
    return list(names)


def _play(scene: Scene) -> str:
    """Returns what went wrong."""
    error = ""
    try:
        SCENARIOS[scene.name].run(scene)
        scene.clean_up()
    except Exception as cause:  # the other scenarios' recordings are still worth having
        error = str(cause) if isinstance(cause, LabError) else repr(cause)
        scene.note("scenario-error", error=error)
    scene.note("end")
    scene.save()
    say(f"{scene.name}: {len(scene.lines)} events {error}")
    return error


def run(options: argparse.Namespace) -> int:
    if options.list:
        listed = sorted(SCENARIOS)
        show(json.dumps({"version": 1, "scenarios": listed}) if options.json else "\n".join(listed))
        return FINE
    wanted = _named(options.scenarios)
    gates = feature_gates.merged(options.feature_gates)

    def inside() -> int:
        # Only now is it known that gRPC is installed.
        from .cluster import Cluster

        cluster = Cluster(gates)
        names = [name for name in wanted if cluster.version.minor >= SCENARIOS[name].since]
        if taken := [
            name for name in names if (OUT / cluster.version.text / f"{name}.jsonl").exists()
        ]:
            raise LabError(f"--out: {options.out / cluster.version.text / taken[0]}.jsonl exists")
        together = [Scene(cluster, name) for name in names if not SCENARIOS[name].alone]
        errors = dict(zip(together, in_parallel(_play, together, workers=14), strict=True))
        for name in names:
            if SCENARIOS[name].alone:
                scene = Scene(cluster, name)
                errors[scene] = _play(scene)
        cluster.daemons.check()
        time.sleep(3)  # force-deleted containers exit after their scenario has ended
        results: list[Json] = [
            {
                "scenario": scene.name,
                "recording": str(options.out / scene.save().relative_to(OUT)),
                "timeouts": sum(a["action"] == "wait-timed-out" for a in scene.actions()),
                **({"error": error} if error else {}),
            }
            for scene, error in errors.items()
        ]
        skipped = [name for name in wanted if name not in names]
        report = {
            "version": 1,
            "kubelet": cluster.version.text,
            "results": results,
            "skipped": skipped,
        }
        lines = [
            f"{r['recording']}: {r.get('error') or str(r['timeouts']) + ' waits timed out'}"
            for r in results
        ]
        lines += [f"{name}: needs 1.{SCENARIOS[name].since} or later" for name in skipped]
        show(json.dumps(report, indent=1) if options.json else "\n".join(lines))
        return UNUSABLE if any(errors.values()) else FINE

    return launch.isolated(options, inside, checker.locate())
