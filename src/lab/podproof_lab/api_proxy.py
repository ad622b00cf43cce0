"""The kubelet's only way to the API server. Its requests and its pod events pass the gates."""

import contextlib
import http.client
import json
import queue
import re
import socket
import threading
from collections.abc import Iterator

from . import gates, http_service
from .control_plane import NETWORK_ERRORS, ControlPlane
from .gates import Call, Fate, Gates
from .layout import API_PROXY_PORT
from .support import background

POD_PATH = re.compile(r"/api/v1/namespaces/([^/]+)/pods/([^/?]+)")
WRITER_KINDS = {"GET": gates.GET, "PATCH": gates.PATCH, "PUT": gates.PATCH, "DELETE": gates.DELETE}


def classify(method: str, path: str) -> Call:
    if (pod := POD_PATH.match(path)) and method in WRITER_KINDS:
        return Call(WRITER_KINDS[method], pod[1], pod[2])
    if method != "GET" and re.search(r"/leases|/nodes/[^/]+/status", path):
        return Call(gates.HEARTBEAT)
    return Call(gates.OTHER_REQUEST)


class ApiProxy(http_service.Server):
    def __init__(self, control_plane: ControlPlane, board: Gates) -> None:
        self.control_plane, self.gates = control_plane, board
        self.connected = True
        self.clients: set[socket.socket] = set()
        # The namespace, pod and reason of each Event that the kubelet has posted.
        self.events: list[tuple[str, str, str]] = []
        # For each pod, by namespace and name, the last resourceVersion that the kubelet was sent.
        self.delivered: dict[tuple[str, str], str] = {}
        super().__init__(API_PROXY_PORT, Forwarder)

    def cut(self) -> None:
        """A network partition."""
        self.connected = False
        for client in list(self.clients):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def heal(self) -> None:
        self.connected = True


class Forwarder(http_service.Handler):
    server: ApiProxy

    def handle(self) -> None:
        self.upstream = self.server.control_plane.connect(None)
        self.writing = threading.Lock()
        self.server.clients.add(self.connection)
        try:
            if self.server.connected:
                super().handle()
        finally:
            self.server.clients.discard(self.connection)
            self.upstream.close()

    def forward(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command == "POST" and "/events" in self.path:
            self.note_event(body)
        with self.server.gates.admit(classify(self.command, self.path), self.caller_waits) as fate:
            if fate in (Fate.FAIL, Fate.ABANDONED):
                return self.answer(500, {})
            headers = {k: v for k, v in self.headers.items() if k.lower() != "accept-encoding"}
            headers["Authorization"] = "Bearer " + self.server.control_plane.tokens["kubelet"]
            self.upstream.request(self.command, self.path, body, headers)
            response = self.upstream.getresponse()
            if "watch=true" not in self.path or response.status != 200:
                content = response.read()
                if fate is Fate.LOSE_REPLY:
                    return self.answer(504, {})
                kept = {k: v for k in ("Content-Type", "Retry-After") if (v := response.headers[k])}
                return self.answer(response.status, kept, content)
        self.stream(response)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = forward

    def note_event(self, body: bytes) -> None:
        with contextlib.suppress(ValueError, KeyError):
            event = json.loads(body)
            about = event["involvedObject"]
            self.server.events.append((about["namespace"], about["name"], event["reason"]))

    def stream(self, response: http.client.HTTPResponse) -> None:
        self.close_connection = True
        self.send_response_only(200)
        self.send_header("Content-Type", response.headers["Content-Type"])
        self.send_header("Connection", "close")
        self.end_headers()
        if not self.path.startswith("/api/v1/pods?"):
            while chunk := response.read1():
                self.wfile.write(chunk)
            return
        # Each pod has a lane, so that holding its events holds no other pod's.
        lanes: dict[tuple[str, str], queue.Queue[tuple[str, bytes] | None]] = {}
        try:
            for key, version, line in pod_events(response):
                if not self.caller_waits():
                    break
                if key not in lanes:
                    lanes[key] = queue.Queue()
                    background(self.deliver, key, lanes[key])
                lanes[key].put((version, line))
        finally:
            for lane in lanes.values():
                lane.put(None)
            for lane in lanes.values():
                lane.join()

    def deliver(self, key: tuple[str, str], lane: queue.Queue[tuple[str, bytes] | None]) -> None:
        while event := lane.get():
            with self.server.gates.admit(Call(gates.WATCH, *key), self.caller_waits) as fate:
                with self.writing, contextlib.suppress(OSError):
                    if fate is Fate.PASS:
                        self.wfile.write(event[1])
                        self.server.delivered[key] = event[0]
            lane.task_done()
        lane.task_done()


def pod_events(response: http.client.HTTPResponse) -> Iterator[tuple[tuple[str, str], str, bytes]]:
    with contextlib.suppress(*NETWORK_ERRORS, ValueError):
        while line := response.readline():
            metadata = json.loads(line)["object"].get("metadata", {})
            key = metadata.get("namespace", ""), metadata.get("name", "")
            yield key, metadata.get("resourceVersion", ""), line
