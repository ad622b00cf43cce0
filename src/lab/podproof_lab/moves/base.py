"""What all moves share."""

import time

from ..ballast import Ballast
from ..editor import Editor
from ..lockstep import MOMENT, Lockstep
from ..puppet import Puppet
from ..trace import Step


class Missed(Exception):
    """The kubelet did not take the step as the trace has it."""


class Moves:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet, self._recording = puppet, puppet.recording
        self._cluster = puppet.recording.cluster
        self._editor, self._ballast = Editor(puppet), Ballast(self._cluster)
        self._node = self._cluster.node
        self._calls = Lockstep(self._cluster.gates, self._recording.name, puppet.name)
        self._runtime_changed = self._delivered = 0.0
        self._started: dict[str, float] = {}
        self._step: Step

    @staticmethod
    def _expect(outcome: object, otherwise: str) -> None:
        if not outcome:
            raise Missed(otherwise)

    def pause(self) -> None:
        time.sleep(2 * MOMENT)
