"""`podproof-lab reproduce`: the options, and the report."""

import argparse
import json
import tempfile
from pathlib import Path

from . import checker, feature_gates, launch, schedule, trace
from .judge import Judge
from .schedule import Entry
from .support import FINE, FOUND, INCONCLUSIVE, Json, show
from .trace import Trace


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", metavar="TRACE", type=Path, help="a file from `check --out`")
    launch.add_options(parser)
    parser.add_argument(
        "--tries", metavar="N", type=launch.positive, default=10, help="how often (default: 10)"
    )
    parser.add_argument(
        "--patience",
        metavar="S",
        type=launch.positive,
        default=100,
        help="how long a pod must stay stuck to count as stuck (default: 100)",
    )
    parser.add_argument(
        "--plan", action="store_true", help="only print the schedule; needs no root and no --k8s"
    )


def run(options: argparse.Namespace) -> int:
    program = checker.locate()
    wanted = trace.read(program, options.trace)
    entries = schedule.derive(wanted)
    gates = feature_gates.merged(*wanted.config.get("featureGates", []), options.feature_gates)
    report = _plan(program, wanted, entries) | {"featureGates": gates}
    if options.plan:
        _print(options, report, _plan_text(report))
        return FINE

    def inside() -> int:
        # Only now is it known that gRPC is installed.
        from .cluster import Cluster
        from .reproduce import Reproduction

        cluster = Cluster(gates)
        reproduction = Reproduction(cluster, wanted, entries, options.patience)
        tries = [reproduction.attempt(number + 1) for number in range(options.tries)]
        for each in tries:
            each["recording"] = str(options.out / each["recording"])
        hits = sum(each["shown"] for each in tries)
        report.update(kubelet=cluster.version.text, hits=hits, tries=tries)
        if wanted.loop is not None:
            report["patience"] = options.patience
        _print(options, report, _plan_text(report) + _tries_text(report))
        if hits:
            return FINE if wanted.is_witness else FOUND
        forced = report["observable"] and not any(entry.cannot_force for entry in entries)
        return FINE if forced and not wanted.is_witness else INCONCLUSIVE

    silences = any(move.name == "silence_heartbeat" for entry in entries for move in entry.moves)
    return launch.isolated(options, inside, program, ["kube-controller-manager"] * silences)


def _plan(program: Path, wanted: Trace, entries: list[Entry]) -> Json:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(wanted.itf, file)
        file.flush()
        observable = Judge(program, wanted, Path(file.name)).can_see()
    steps = [
        {
            "step": entry.step.number,
            "action": entry.step.action,
            "text": f"{entry.step.actor} {entry.step.text}",
            "held": ["writer"] * entry.holds_writer + ["watch"] * entry.holds_watch,
            "moves": [str(move) for move in entry.moves],
            **({"cannotForce": entry.cannot_force} if entry.cannot_force else {}),
        }
        for entry in entries
    ]
    return {
        "version": 1,
        "scenario": wanted.scenario,
        "property": wanted.property,
        "traceKubelet": wanted.config["kubelet"],
        "set": wanted.config["set"],
        "observable": observable,
        "schedule": steps,
    }


def _plan_text(report: Json) -> list[str]:
    lines = [f"{report['scenario']}: {report['property']}, found on {report['traceKubelet']}"]
    for step in report["schedule"]:
        held = f" (held: {', '.join(step['held'])})" if step["held"] else ""
        lines.append(f"{step['step']:5}. {step['text']}")
        if "cannotForce" in step:
            lines.append(f"         CANNOT BE FORCED: {step['cannotForce']}")
        else:
            lines.append(f"         {', '.join(step['moves']) or 'left to the kubelet'}{held}")
    if report["featureGates"]:
        lines.append(f"The binaries get the feature gates {', '.join(report['featureGates'])}.")
    if report["set"]:
        lines.append(f"The trace sets {', '.join(report['set'])}; the binaries are as they are.")
    if not report["observable"]:
        lines.append("The trace's violation lies in state that the lab cannot observe.")
    return lines


def _tries_text(report: Json) -> list[str]:
    lines = [""]
    for number, each in enumerate(report["tries"], 1):
        outcome = f"shown at event {each['event']}" if each["shown"] else "not shown"
        lines.append(f"try {number}: {outcome}; {each['recording']}")
        lines += [f"    step {m['step']} went otherwise: {m['cause']}" for m in each["missed"]]
    lasting = f", for {report['patience']} s" if "patience" in report else ""
    rate = f"{report['hits']} of {len(report['tries'])} tries"
    lines.append(f"Shown in {rate} on kubelet {report['kubelet']}{lasting}.")
    if not report["hits"]:
        lines.append("That leaves it unconfirmed; it does not show that it cannot happen.")
    return lines


def _print(options: argparse.Namespace, report: Json, lines: list[str]) -> None:
    show(json.dumps(report, indent=1) if options.json else "\n".join(lines))
