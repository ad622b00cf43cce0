"""`podproof-lab fuzz`: the options, and the report."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from . import case_file, cases, checker, feature_gates, features, launch
from .feature_cases import with_features
from .layout import OUT
from .support import FINE, FOUND, INCONCLUSIVE, Json, say, show

VERDICTS = ("explained", "rejected", "inconclusive")


def add_options(parser: argparse.ArgumentParser) -> None:
    launch.add_options(parser)
    launch.add_model_options(parser)
    add, positive = parser.add_argument, launch.positive
    add("--pods", metavar="N", type=positive, default=100, help="how many (default: 100)")
    add("--seed", metavar="N", type=int, default=1, help="the same gives the same cases")
    add("--batch", metavar="N", type=positive, default=25, help="pods at once (default: 25)")
    add(
        "--features",
        metavar="F,..",
        type=features.parse,
        help=f"mix in these of {', '.join(features.FEATURES)}, where the release has them; "
        f"or all, or none (default: all from 1.{features.DEFAULT_SINCE})",
    )
    add("--case", metavar="FILE", type=Path, help="run this kept case in place of random ones")
    add("--time", metavar="S", type=positive, default=120, help="to explain a pod (default: 120)")
    add("--shrink", metavar="N", type=int, default=8, help="rounds for a rejection (default: 8)")


def run(options: argparse.Namespace) -> int:
    program = checker.locate()
    given = case_file.read(options.case) if options.case else None
    gates = feature_gates.merged(*given.feature_gates if given else (), options.feature_gates)
    modelled = feature_gates.modelled(program, gates)
    for gate in (gate for gate in gates if gate not in modelled):
        say(f"the model does not know {gate}, so only the binaries get it")
    changes = [*feature_gates.option(modelled), *(f"--set={each}" for each in options.set)]
    if options.kubelet:
        checker.ask(program, "list", "switches", "--kubelet", options.kubelet, *changes)

    def inside() -> int:
        # Only now is it known that gRPC is installed.
        from .cluster import Cluster
        from .fuzz import Fuzzer, keep

        cluster = Cluster(gates)
        fuzzer = Fuzzer(cluster, options.kubelet or cluster.version.text, options.time, changes)
        minor = cluster.version.minor
        mixed = features.usable(checker.INSIDE, fuzzer.release_options(), minor, options.features)
        counts = dict.fromkeys(VERDICTS, 0)
        kept = []
        for number, done in enumerate(range(0, options.pods, options.batch)):
            size = min(options.batch, options.pods - done)
            drawn = cases.random_batch(options.seed, number, size, minor)
            drawn = [given] * size if given else with_features(drawn, options.seed, number, mixed)
            batch = [replace(case, feature_gates=tuple(gates)) for case in drawn]
            outcomes = fuzzer.run(f"fuzz-{options.seed}", batch)
            for outcome in outcomes:
                verdict = outcome.finding["verdict"]
                counts[verdict] += 1
                if verdict == "explained":
                    continue
                keep(outcome)
                if verdict == "rejected":
                    outcome = fuzzer.shrink(outcome, options.shrink)
                kept.append(
                    {
                        "case": str(options.out / keep(outcome).relative_to(OUT)),
                        "recording": str(options.out / outcome.stream.relative_to(OUT)),
                        "faults": outcome.faults,
                        "explain": outcome.finding,
                    }
                )
            say(_summary(counts))
        report = {"version": 1, "kubelet": cluster.version.text, "seed": options.seed}
        report |= {"featureGates": gates, "features": [] if given else mixed}
        report |= {"pods": options.pods, **counts, "kept": kept}
        show(json.dumps(report, indent=1) if options.json else _text(report))
        return FOUND if counts["rejected"] else INCONCLUSIVE if kept else FINE

    return launch.isolated(options, inside, program)


def _summary(counts: Json) -> str:
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)


def _text(report: Json) -> str:
    lines = []
    for each in report["kept"]:
        finding = each["explain"]
        lines.append(f"{finding['verdict']}: {each['case']}")
        lines.append(f"  {finding['name']}, event {finding['event']} of {each['recording']}")
        lines.append(f"  shows: {finding['shown']}")
        lines.append(f"  faults: {', '.join(each['faults']) or 'none'}")
    lines.append(f"{report['pods']} pods on kubelet {report['kubelet']}: {_summary(report)}")
    return "\n".join(lines)
