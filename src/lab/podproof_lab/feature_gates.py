"""Lists of feature gates, as Kubernetes' programs and podproof take them."""

import re
from collections.abc import Sequence
from pathlib import Path

from . import checker
from .support import LabError

VALUES = {
    **dict.fromkeys(("true", "True", "TRUE", "t", "T", "1"), "true"),
    **dict.fromkeys(("false", "False", "FALSE", "f", "F", "0"), "false"),
}


def merged(*lists: str) -> list[str]:
    """As G=true or G=false, in order of name. Of two values for a gate, the later counts."""
    values = {}
    for setting in filter(str.strip, ",".join(lists).split(",")):
        name, _, value = (part.strip() for part in setting.partition("="))
        if not re.fullmatch(r"\w+", name) or value not in VALUES:
            raise LabError(f"bad feature gate '{setting}'; write GATE=true or GATE=false")
        values[name] = VALUES[value]
    return [f"{name}={value}" for name, value in sorted(values.items())]


def modelled(program: Path, gates: Sequence[str]) -> list[str]:
    """Without those that podproof has never heard of, as a build of one's own may have."""

    def is_known(gate: str) -> bool:
        try:
            checker.ask(program, "list", "switches", *option([gate]))
        except LabError as error:
            return "unknown feature gate" not in str(error)
        return True

    return [gate for gate in gates if is_known(gate)]


def option(gates: Sequence[str]) -> list[str]:
    return ["--feature-gates=" + ",".join(gates)] if gates else []
