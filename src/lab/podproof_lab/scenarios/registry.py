"""How a scenario is declared, and what it acts on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..recording import Recording
from ..support import Json, require

Script = TypeVar("Script", bound=Callable[..., None])


class Scene(Recording):
    def add(self, name: str, policy: str, *containers: Json, **spec: Any) -> None:
        lists = {key: spec.pop(key, ()) for key in ("init", "finalizers", "volumes")}
        self.create(self.manifest(name, policy, *containers, spec=spec, **lists))

    def flag(self, name: str, value: bool = True) -> None:
        """Creates or removes /ctl/NAME, which containers wait for and probes ask for."""
        self.note("flag", name=name, value=value)
        if value:
            (self.control / name).touch()
        else:
            (self.control / name).unlink(missing_ok=True)

    def wait_for_flag(self, name: str) -> None:
        require((self.control / name).exists, 90, f"a container to make /ctl/{name}")


@dataclass(frozen=True)
class Scenario:
    run: Callable[[Scene], None]
    # It disturbs the node, so no other may run beside it.
    alone: bool
    # The first minor release that it works on.
    since: int


SCENARIOS: dict[str, Scenario] = {}


def scenario(
    name: str, *args: object, alone: bool = False, since: int = 0
) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        SCENARIOS[name] = Scenario(lambda scene: script(scene, *args), alone, since)
        return script

    return register
