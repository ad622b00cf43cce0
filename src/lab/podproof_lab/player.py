"""Plays a schedule on a real kubelet."""

import time

from . import gates
from .control_plane import ApiError
from .moves.base import Missed
from .moves.edits import EditMoves
from .moves.hooks import HookMoves
from .moves.informer import InformerMoves
from .moves.outside import OutsideMoves
from .moves.writer import WriterMoves
from .schedule import Entry
from .support import poll


class Player(InformerMoves, HookMoves, EditMoves, WriterMoves, OutsideMoves):
    def play(self, schedule: list[Entry]) -> dict[int, str]:
        """Returns what went otherwise, by step. Afterwards the kubelet runs, and is free."""
        missed = {}
        with self._cluster.gates.rule(self._calls.rule):
            self._calls.hold(gates.WATCH)
            if not self._puppet.shape.static:
                self._puppet.create()
            for entry in schedule:
                try:
                    self._take(entry)
                except (Missed, ApiError, OSError) as cause:
                    missed[entry.step.number] = str(cause)
                    self._recording.note("step-missed", step=entry.step.number, cause=str(cause))
            if not self._node.kubelet_runs:
                self._recording.do("kubelet-start", self._node.start_kubelet)
            self._recording.note("release-all")
        return missed

    def close(self) -> None:
        """Once the pod has gone, or its deferred resize would find room."""
        self._ballast.remove()

    def _take(self, entry: Entry) -> None:
        self._step = entry.stride
        if entry.holds_writer and not self._calls.holds(gates.GET):
            self._calls.settle()
        self._calls.hold(gates.GET, entry.holds_writer)
        if entry.holds_watch and not self._calls.holds(gates.WATCH):
            poll(self._informer_is_current, 2)
        self._calls.hold(gates.WATCH, entry.holds_watch)
        self._recording.note("step", step=entry.step.number, name=entry.step.action)
        if entry.moves and entry.step.actor == "pod worker":
            self._calls.catch_relist()
        for move in entry.moves:
            getattr(self, move.name)(*move.arguments)
        if entry.step.changes("node.runtime") and not entry.step.action.startswith("worker."):
            self._runtime_changed = time.monotonic()
