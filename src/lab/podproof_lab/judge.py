"""Whether a recording shows a trace's violation. The model's own property decides."""

import json
from dataclasses import dataclass
from pathlib import Path

from . import checker, observed
from .support import Json
from .trace import State, Trace


@dataclass
class Judge:
    program: Path
    trace: Trace
    trace_file: Path

    def _violations(self, states: list[tuple[str, State]]) -> list[int]:
        given = {"version": 1, "states": [{"actor": a, "values": v} for a, v in states]}
        report = checker.ask(
            self.program, "replay", self.trace_file, "--observed", "-", given=given
        )
        return [int(index) for index in report["shownAt"]]

    def can_see(self) -> bool:
        """Whether the violation would show if all went as the trace has it."""
        steps = self.trace.steps
        # The lab stands in for pod GC, so it can tell nothing of the real one.
        states: list[tuple[str, State]] = [("", {})]
        states += [(step.actor.replace("pod GC", "client"), step.after) for step in steps]
        found = self._violations([(actor, observed.visible(state)) for actor, state in states])
        return len(steps) in found if self.trace.loop is not None else bool(found)

    def shown(
        self, pod: str, lines: list[bytes], actions: list[Json]
    ) -> observed.Observation | None:
        """The first violation; for a lasso, the start of one that still lasts."""
        events = [json.loads(line) for line in lines]
        seen = observed.observations(self.trace.shape, pod, events, actions)
        found = self._violations([(each.actor, each.values) for each in seen])
        if self.trace.loop is None:
            return seen[found[0]] if found else None
        start = len(seen)
        while start - 1 in found:
            start -= 1
        return seen[start] if start < len(seen) else None
