"""A trace of the checker, as steps between states."""

from dataclasses import dataclass
from pathlib import Path

from . import checker
from .shape import Shape
from .support import Json

# By variable, as text. One that never changes is left out.
State = dict[str, str]


def flag(value: object) -> str:
    return "true" if value else "false"


@dataclass
class Step:
    number: int
    # Without the container, whose name in the model is apart.
    action: str
    container: str
    actor: str
    text: str
    before: State
    after: State

    def changes(self, *prefixes: str) -> bool:
        return any(n.startswith(prefixes) and v != self.before[n] for n, v in self.after.items())


@dataclass
class Trace:
    # The file as the checker writes it.
    itf: Json
    scenario: str
    property: str
    is_witness: bool
    config: Json
    shape: Shape
    steps: list[Step]
    # For a lasso, how many steps come before the cycle.
    loop: int | None


def read(program: Path, path: Path) -> Trace:
    """The checker reads the file, in any encoding, and refuses what the model does not confirm."""
    report = checker.ask(program, "replay", path, "--itf")
    itf = report["itf"]
    meta = itf["#meta"]["podproof"]
    states = [{name: _text(state[name]) for name in itf["vars"]} for state in itf["states"]]
    steps = []
    for number, state in enumerate(itf["states"][1:], 1):
        scene = state["#meta"]
        action, _, container = scene["action"].removesuffix("]").partition("[")
        pair = states[number - 1], states[number]
        steps.append(Step(number, action, container, scene["actor"], scene["text"], *pair))
    witness, config = report["standing"] == "witness", meta["config"]
    shape = Shape.read(config["pod"])
    loop = itf.get("loop")
    return Trace(itf, meta["scenario"], meta["property"], witness, config, shape, steps, loop)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value["#bigint"] if isinstance(value, dict) else value)
