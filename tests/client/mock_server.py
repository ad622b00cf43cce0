"""An HTTPS server on loopback that gives prepared answers and records what it was asked."""

import json
import queue
import ssl
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Answer:
    code: int = 200
    body: Any = ""
    headers: dict[str, str] = field(default_factory=dict)
    # A watch. Each is sent as it is, in a chunk of its own.
    chunks: list[str] | None = None
    # "drop" hangs up before the answer is whole, and "hang" stays silent at that point.
    ending: str = ""


@dataclass
class Asked:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: Any
    client: str | None
    port: int
    time: float


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "MockServer"

    def answer(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        certificate = self.connection.getpeercert()
        self.server.asked.put(
            Asked(
                method=self.command,
                path=url.path,
                query=dict(parse_qsl(url.query)),
                headers=dict(self.headers),
                body=json.loads(body) if body else None,
                client=certificate["subject"][0][0][1] if certificate else None,
                port=self.client_address[1],
                time=time.monotonic(),
            )
        )
        answer = self.server.answers.pop(0) if self.server.answers else Answer(ending="hang")
        if answer.chunks is not None:
            self.stream(answer)
        elif not answer.ending:
            self.respond(answer)
        if answer.ending == "hang":
            self.server.closing.wait()
        self.close_connection |= bool(answer.ending)

    do_GET = do_POST = do_PATCH = do_DELETE = answer

    def respond(self, answer):
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.code)
        for name, value in {**answer.headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def stream(self, answer):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in answer.chunks + ([] if answer.ending else [""]):
            self.wfile.write(f"{len(chunk):x}\r\n{chunk}\r\n".encode())

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    def __init__(self, identity, client_authority=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers = []
        self.asked = queue.Queue()
        self.closing = threading.Event()
        self.server_names = []
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(identity.certificate, identity.key)
        self.tls.sni_callback = lambda _socket, name, _context: self.server_names.append(name)
        if client_authority:
            self.tls.verify_mode = ssl.CERT_REQUIRED
            self.tls.load_verify_locations(client_authority.certificate)
        self.url = f"https://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def finish_request(self, request, client_address):
        try:
            with self.tls.wrap_socket(request, server_side=True) as secured:
                super().finish_request(secured, client_address)
        except OSError:
            pass  # a refused handshake, or a client that hung up

    def requests(self):
        """Those that have come since the last call."""
        return [self.asked.get() for _ in range(self.asked.qsize())]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
