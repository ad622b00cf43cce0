"""One thing that the lab does to force a step."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    """A method of the player, and its arguments."""

    name: str
    arguments: tuple[object, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.name.replace("_", "-"), *(str(a) for a in self.arguments if a != "")])


def move(name: str, *arguments: object) -> Move:
    return Move(name, arguments)
