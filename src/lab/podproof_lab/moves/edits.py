"""Moves that change the pod's spec, bind it or evict it."""

from .base import Moves


class EditMoves(Moves):
    def add_ephemeral(self, label: str) -> None:
        self._editor.add_ephemeral(label)

    def change_image(self, label: str, variant: int) -> None:
        self._editor.change_image(label, variant)

    def resize(self, label: str, variant: int, outcome: str) -> None:
        self._editor.resize(label, variant, outcome)

    def resize_for_later(self, label: str, variant: int) -> None:
        self._editor.resize(label, variant, "deferred", accepted=True)

    def take_back_resize(self, label: str) -> None:
        self._editor.take_back_resize(label)

    def crowd_node(self) -> None:
        self._recording.do("add-ballast", self._ballast.add)

    def make_room(self) -> None:
        self._recording.do("remove-ballast", self._ballast.remove)
        self.pause()

    def remove_scheduling_gate(self) -> None:
        self._editor.remove_scheduling_gate()

    def bind(self) -> None:
        self._editor.bind()

    def evict(self) -> None:
        self._editor.evict()

    def mark_evicted(self) -> None:
        """The Eviction API cannot be stopped between its two writes."""
        if self._step.changes("api.status.disruptionTarget"):
            self._editor.mark_as_eviction_does()

    def fail_unscheduled(self) -> None:
        self._recording.note("pod-gc", pod=self._puppet.name)
        self._editor.fail_as_pod_gc_does()
