#!/usr/bin/env python3
"""Tries the violations that docs/defects.md lists on a real kubelet of the newest release."""

import argparse
import concurrent.futures
import re
import tempfile
from pathlib import Path

from common import KUBERNETES, ROOT, UPSTREAM, reproduce, traces

RELEASE = UPSTREAM[0]
# The property, the faults, and perhaps the scenario: each begins its cell, in backquotes.
ROW = re.compile(r"\| *`([-\w]+)`[^|]*\| *`([-\w,]+)`[^|]*\| *(?:`([-\w]+)`)?")
USUAL_SCENARIOS = ("two-faults", "two-faults-server")


def rows(page):
    """Of the tables whose first column is Property."""
    tables = re.findall(r"^\| *Property *\|.*\n(?:\|.*\n?)*", page, re.MULTILINE)
    matches = (ROW.match(line) for table in tables for line in table.splitlines())
    return list(dict.fromkeys(match.groups("") for match in matches if match))


def hunt(name, faults, named, out, tries):
    """Plays the shortest trace among the pods of the scenario."""
    folder = out / ".".join(filter(None, (name, faults, named)))
    options = ["--property", name, "--faults", faults, "--no-diagnosis"]
    if named and "," in faults:
        options += ["--max-faults", faults.count(",") + 1]
    for scenario in [named] if named else USUAL_SCENARIOS:
        if found := traces(folder, scenario, RELEASE, *options):
            break
    else:
        return f"{name} under {faults}: the checker finds no violation"
    trace = min(found, key=lambda path: path.read_text().count('"action"'))
    result = reproduce(trace, RELEASE, folder, "--tries", tries)
    lines = [f"{name} under {faults}: {result['hits']} of {tries}; {trace}"]
    causes = [(s["step"], s["cannotForce"]) for s in result["schedule"] if "cannotForce" in s]
    causes += [(m["step"], m["cause"]) for each in result["tries"] for m in each["missed"][:1]]
    return "\n".join(lines + [f"    step {step}: {cause}" for step, cause in sorted(set(causes))])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose name has one of these")
    parser.add_argument("--out", type=Path, help="keep the traces and recordings here")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=3, help="how many labs run at once")
    options = parser.parse_args()
    if not (KUBERNETES / RELEASE).exists():
        parser.error(f"Kubernetes {RELEASE} is missing; build it with ./dev upstream {RELEASE}")
    listed = rows((ROOT / "docs/defects.md").read_text())
    cases = [c for c in listed if any(word in ".".join(c) for word in options.words or [""])]
    with (
        tempfile.TemporaryDirectory() as scratch,
        concurrent.futures.ThreadPoolExecutor(options.jobs) as pool,
    ):
        out = options.out or Path(scratch)
        for text in pool.map(lambda case: hunt(*case, out, options.tries), cases):
            print(text, flush=True)


if __name__ == "__main__":
    main()
