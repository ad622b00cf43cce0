"""Readiness, liveness and startup probes."""

import http.server
import time

from ..pods import IDLE, container
from ..recording import PodTest
from ..support import background
from .registry import Scene, scenario
from .vocabulary import (
    SERVE,
    finished,
    not_ready,
    probe,
    ready,
    restarted,
    running,
)


@scenario("readiness-flap")
def readiness_flap(r: Scene) -> None:
    r.add("pod", "Always", container(SERVE, readinessProbe=probe("ready")))
    r.wait("pod", running)
    for value in (True, False, True, False, True):
        r.flag("ready", value)
        r.wait("pod", ready if value else not_ready)


@scenario("liveness-failure", "Always", restarted(1))
@scenario("liveness-failure-never", "Never", finished)
def liveness_failure(r: Scene, policy: str, outcome: PodTest) -> None:
    r.flag("live")
    r.add("pod", policy, container(SERVE, livenessProbe=probe("live", 2)))
    r.wait("pod", ready)
    r.flag("live", False)
    r.wait("pod", outcome)
    r.flag("live")
    time.sleep(6)


@scenario("startup-probe", since=18)
def startup_probe(r: Scene) -> None:
    r.add("slow", "Always", container(SERVE, startupProbe=probe("started", 100)))
    r.add("failing", "Always", container(SERVE, startupProbe=probe("never", 3)))
    r.wait("slow", running)
    time.sleep(5)
    r.flag("started")
    r.wait("slow", ready)
    r.wait("failing", restarted(1))


@scenario("liveness-redirect")
def liveness_redirect(r: Scene) -> None:
    """Both probes are redirected to a URL that fails: by another host name, and by the same."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            host = {"/other-host": "localhost", "/same-host": "127.0.0.1"}.get(self.path)
            r.note(
                "probe-request",
                path=self.path,
                host=self.headers["Host"],
                status=302 if host else 500,
            )
            self.send_response(302 if host else 500)
            if host:
                self.send_header(
                    "Location", f"http://{host}:{server.server_port}/failing{self.path}"
                )
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    background(server.serve_forever)
    for name in ("other-host", "same-host"):
        liveness = probe(name, 2)
        liveness["httpGet"].update(host="127.0.0.1", port=server.server_port)
        r.add(name, "Always", container(IDLE, livenessProbe=liveness), hostNetwork=True)
    r.wait("other-host", ready)
    r.wait("same-host", restarted(2))
