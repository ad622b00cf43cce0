"""Tells the kubelet's relists from its other lists of sandboxes."""

import time

# A request whose filter is there, but empty.
EMPTY_FILTER = b"\n\x00"
# Between two calls of one caller, in seconds. Relists are a second apart.
SAME_CALLER = 0.3


class Relists:
    def __init__(self, minor: int) -> None:
        self._filters = minor >= 36
        self._containers_listed = 0.0

    def note_containers_listed(self, request: bytes) -> None:
        if request == EMPTY_FILTER:
            self._containers_listed = time.monotonic()

    def is_relist(self, request: bytes) -> bool:
        """Of a request to list sandboxes. Housekeeping and the workers always have a filter."""
        if not self._filters:
            return not request
        if request != EMPTY_FILTER:
            return False
        # Statistics and the garbage collector ask the same, but list the containers first.
        listed, self._containers_listed = self._containers_listed, 0.0
        return time.monotonic() - listed > SAME_CALLER
