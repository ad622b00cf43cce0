"""Answers the probes of the lab's pods, at /NAMESPACE/POD/CONTAINER/KIND."""

from . import http_service
from .gates import Call, Fate, Gates
from .layout import PROBE_PORT
from .truth import Truth

REDIRECTS = {"redirectToSameHost": "127.0.0.1", "redirectToOtherHost": "localhost"}


class ProbeServer(http_service.Server):
    def __init__(self, truth: Truth, board: Gates) -> None:
        self.truth, self.gates = truth, board
        # By path: "ok", "error" or a redirect to a page that fails.
        self.answers: dict[str, str] = {}
        # The last answer, by container id and kind of probe.
        self.given: dict[tuple[str, str], str] = {}
        super().__init__(PROBE_PORT, Answerer)


class Answerer(http_service.Handler):
    server: ProbeServer

    def do_GET(self) -> None:
        if self.path not in self.server.answers:
            return self.answer(500, {})
        _, namespace, pod, container, kind = self.path.split("/")
        asked = self.server.truth.running(namespace, pod, container)
        call = Call(kind, namespace, pod, container)
        with self.server.gates.admit(call, self.caller_waits) as fate:
            # It speaks for one run of the container, and no longer than that lives.
            alive = asked and self.server.truth.runs(asked) and fate is Fate.PASS
            answer = self.server.answers[self.path] if alive else "error"
            if asked and alive and self.server.given.get((asked.id, kind)) != answer:
                self.server.given[asked.id, kind] = answer
                self.server.truth.note("probe", asked, probe=kind, answer=answer)
            if answer in REDIRECTS:
                return self.answer(302, {"Location": f"http://{REDIRECTS[answer]}:{PROBE_PORT}/"})
            self.answer(200 if answer == "ok" else 500, {})
