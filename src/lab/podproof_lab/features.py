"""Which of a pod's optional features the fuzzer uses. The model knows which a release has."""

import argparse
from pathlib import Path

from . import checker

# With the switch that each needs.
FEATURES = {
    "post-start": "",
    "pre-stop": "",
    "ephemeral": "ephemeralContainers",
    "own-policy": "containerRestartRules",
    "restart-all": "restartAll",
    "image-change": "",
    "eviction-api": "",
    "resize": "inPlaceResize",
    "scheduling-gate": "schedulingGates",
}
# Earlier releases get none unless asked, so that their seeds keep their cases.
DEFAULT_SINCE = 35


def parse(text: str) -> list[str]:
    if text in ("all", "none"):
        return list(FEATURES) if text == "all" else []
    for name in (names := text.split(",")):
        if name not in FEATURES:
            choices = ", ".join(["all", "none", *FEATURES])
            raise argparse.ArgumentTypeError(f"unknown feature '{name}'; valid choices: {choices}")
    return names


def usable(program: Path, release: list[str], minor: int, wanted: list[str] | None) -> list[str]:
    """`release` is podproof's options for it."""
    switches = checker.ask(program, "list", "switches", *release)["switches"]
    on = {"", *(each["name"] for each in switches if each["on"])}
    if wanted is None:
        wanted = list(FEATURES) if minor >= DEFAULT_SINCE else []
    return [name for name, switch in FEATURES.items() if name in wanted and switch in on]
