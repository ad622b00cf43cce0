#!/usr/bin/env python3
"""Runs clang-tidy on every C++ file of a build folder.

Nearly all its time goes into the headers, so files that can be compiled as one are checked as one.
Private names of two files may clash; the file that an error points to then goes into a later batch.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def joined(files: list[str]) -> str:
    return "".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)


def check(files: list[str], flags: list[str]) -> bool:
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        unit = Path(scratch, "batch.cpp")
        while files:
            batch = files
            while True:
                unit.write_text(joined(batch))
                if len(batch) == 1:
                    break
                parsed = run("clang++", "-fsyntax-only", "-ferror-limit=0", *flags, str(unit))
                if parsed.returncode == 0:
                    break
                blamed = set(re.findall(r"^(\S+?):\d+:\d+: error", parsed.stdout, re.MULTILINE))
                rest = batch[:1] + [file for file in batch[1:] if file not in blamed]
                batch = rest if rest != batch else batch[: len(batch) // 2]
            tidied = run(
                "clang-tidy",
                "--quiet",
                f"--config-file={ROOT}/.clang-tidy",
                str(unit),
                "--",
                *flags,
            )
            if tidied.returncode != 0:
                passed = False
                print(tidied.stdout, flush=True)
            files = [file for file in files if file not in batch]
    return passed


def main() -> int:
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for entry in json.loads(Path(sys.argv[1], "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [
            word
            for i, word in enumerate(words)
            if word.startswith(("-D", "-I", "-std", "-isystem")) or words[i - 1] == "-isystem"
        ]
        groups[(entry["directory"], *flags, "-w")].append(entry["file"])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda key: check(groups[key], list(key[1:])), groups))
    print(f"clang-tidy checked {sum(map(len, groups.values()))} units")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
