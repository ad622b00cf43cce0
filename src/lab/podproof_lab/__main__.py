"""Runs pods on a real kubelet, in a throw-away one-node cluster with no route out."""

import argparse
import sys

from . import checker, fuzz_command, record_command, reproduce_command
from .conform import command as conform_command
from .support import FINE, INTERRUPTED, UNUSABLE, LabError, complain, sh

COMMANDS = {
    "reproduce": (reproduce_command, "Force a trace's steps on a real kubelet"),
    "fuzz": (fuzz_command, "Run random pods and faults, and explain each by the model"),
    "conform": (conform_command, "Find where a build of the kubelet differs from its release"),
    "record": (record_command, "Record fixed scenarios"),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="podproof-lab", description=__doc__)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_options(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args()
    try:
        if options.version:
            print("podproof-lab", sh(checker.locate(), "--version").split()[-1])
            return FINE
        if "run" not in options:
            parser.error("a command is required; valid choices: " + ", ".join(COMMANDS))
        return int(options.run(options))
    except LabError as error:
        complain(error)
        return UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
