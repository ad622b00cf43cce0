#!/usr/bin/env python3
"""Plants the bugs of mutants.txt in copies of src/status, and checks that difftest catches each.

A mutant is one file, compiled without optimisation and linked in front of the built libraries.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "src" / "status"
HEADING = re.compile(r"(?P<file>\w+\.cpp): (?P<bug>.+?)(?: \[(?P<suite>[a-z-]+)\])?")
COMPILER = [os.environ.get("CXX", "c++"), "-std=c++20", "-w", f"-I{ROOT}/include", f"-I{ROOT}/src"]
PRECOMPILED = "#include <algorithm>\n#include <stdexcept>\n#include <podproof/status_core.hpp>\n"


@dataclass
class Mutant:
    place: str
    file: str
    bug: str
    suite: str | None
    old: str = ""
    new: str = ""

    def source(self) -> str:
        pattern = r"\s+".join(map(re.escape, self.old.split()))
        text, count = re.subn(pattern, lambda _: self.new, (SOURCES / self.file).read_text())
        if count != 1:
            sys.exit(f"{self.place}: {self.file} has the text {count} times, not once: {self.old}")
        return text


def read_mutants(path: Path) -> list[Mutant]:
    mutants: list[Mutant] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        place = f"{path}:{number}"
        if heading := HEADING.fullmatch(line):
            mutants.append(Mutant(place, heading["file"], heading["bug"], heading["suite"]))
        elif mutants and line.startswith("- "):
            mutants[-1].old += line[1:]
        elif mutants and line.startswith("+ "):
            mutants[-1].new += line[1:]
        elif line and not line.startswith("#"):
            sys.exit(f"{place}: expected 'FILE: bug', '- old' or '+ new'")
    return mutants


def link_inputs(build: Path) -> list[str]:
    """The objects and libraries that build/podproof is made of."""
    command = ["ninja", "-C", str(build), "-t", "commands", "-s", "podproof"]
    words = shlex.split(subprocess.check_output(command, text=True))
    return [word for word in words if re.search(r"\.(o|a|so[.0-9]*)$|^-l|^-fsanitize", word)]


def judge(program: Path, suite: str | None) -> tuple[bool, str]:
    """Whether difftest reports a mismatch, and what it said. A crash is no catch."""
    for options in ([["--suite", suite]] if suite else []) + [[]]:
        command = [str(program), "difftest", "--fail-fast", "--json", "--threads", "1", *options]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode == 1:
            mismatch = json.loads(run.stdout)["mismatches"][0]
            return True, f"[{mismatch['suite']}] {mismatch['field']}"
        if run.returncode != 0:
            return False, f"exit status {run.returncode}: {run.stderr.strip()}"
    return False, "no mismatch"


def try_mutant(mutant: Mutant, build: Path, inputs: list[str], header: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=header.parent) as folder:
        source, program = Path(folder, mutant.file), Path(folder, "podproof")
        source.write_text(mutant.source())
        command = [*COMPILER, "-include", str(header), "-fuse-ld=gold", "-s", "-o", str(program)]
        built = subprocess.run([*command, str(source), *inputs], cwd=build, check=False)
        caught, how = judge(program, mutant.suite) if built.returncode == 0 else (False, "no build")
    print(f"{'caught' if caught else 'MISSED'}  {mutant.file}: {mutant.bug}: {how}", flush=True)
    return caught


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only mutants whose heading has one of these")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("mutants.txt"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="plant only each Nth")
    parser.add_argument("--dry-run", action="store_true", help="only check that each applies")
    arguments = parser.parse_args()
    mutants = [
        mutant
        for mutant in read_mutants(arguments.list)
        if any(word in f"{mutant.file}: {mutant.bug}" for word in arguments.words or [""])
    ]
    if not mutants:
        sys.exit("no mutant is selected")
    for mutant in mutants:
        mutant.source()
    if arguments.dry_run:
        return 0

    mutants = mutants[:: arguments.every]
    build = arguments.build.resolve()
    if (unchanged := judge(build / "podproof", None)[1]) != "no mismatch":
        sys.exit(f"difftest fails without a mutant: {unchanged}")
    inputs = link_inputs(build)
    with tempfile.TemporaryDirectory() as scratch:
        header = Path(scratch, "precompiled.hpp")
        header.write_text(PRECOMPILED)
        subprocess.run([*COMPILER, str(header)], check=True)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            caught = sum(pool.map(lambda one: try_mutant(one, build, inputs, header), mutants))
    print(f"difftest caught {caught} of {len(mutants)} mutants")
    return 0 if caught == len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
