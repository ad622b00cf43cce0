#!/usr/bin/env python3
"""Checks the counts in state_counts.txt against the program; `./dev pin` rewrites them."""

import argparse
import difflib
import json
import subprocess
import sys
from pathlib import Path

PINNED = Path(__file__).with_suffix(".txt")


def recount(program: str, line: str) -> str:
    if not line or line.startswith("#"):
        return line
    options = line[line.index("--") :]
    command = [program, "check", "--json", "--property", "guarantees"]
    run = subprocess.run(command + options.split(), stdout=subprocess.PIPE, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"check {options}: exit status {run.returncode}")
    report = json.loads(run.stdout)
    return f"{report['states']:>9} {report['transitions']:>11}  {options}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True)
    parser.add_argument("--rewrite", action="store_true")
    arguments = parser.parse_args()
    pinned = PINNED.read_text().splitlines()
    counted = [recount(arguments.program, line) for line in pinned]
    if counted == pinned:
        return 0
    print("\n".join(difflib.unified_diff(pinned, counted, "pinned", "counted", lineterm="")))
    if arguments.rewrite:
        PINNED.write_text("\n".join(counted) + "\n")
        return 0
    print("If the model was meant to change, run ./dev pin")
    return 1


if __name__ == "__main__":
    sys.exit(main())
