"""Runs driver.cpp or server_driver.cpp against a mock server."""

import base64
import json
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from certificates import issue
from mock_server import Answer, MockServer

ROOT = Path(__file__).resolve().parents[2]
DRIVER = os.path.abspath(os.environ.get("CLIENT_DRIVER", ROOT / "build/tests/client/client_driver"))
SERVER_DRIVER = str(Path(DRIVER).with_name("server_driver"))
TOKEN = "s3cret-t0ken"
PATIENCE = 60


def pod(name="web", uid="u1", version="7", status=None, **metadata):
    identity = {"name": name, "namespace": "shop", "uid": uid, "resourceVersion": version}
    return {
        "kind": "Pod",
        "metadata": identity | metadata,
        "spec": {"containers": [{"name": "app"}]},
        "status": status or {"phase": "Pending"},
    }


def failure(code, reason="", message="", headers=None, **details):
    status = {"kind": "Status", "code": code, "reason": reason, "message": message}
    return Answer(code, status | {"details": details}, headers or {})


def page(version, *pods, more=""):
    items = [{key: value for key, value in each.items() if key != "kind"} for each in pods]
    metadata = {"resourceVersion": version, "continue": more}
    return {"kind": "PodList", "metadata": metadata, "items": items}


def event(kind, item):
    return json.dumps({"type": kind, "object": item}) + "\n"


def stream(*chunks, ending=""):
    return Answer(chunks=list(chunks), ending=ending)


def encoded(file):
    return base64.b64encode(file.read_bytes()).decode()


class Driver:
    def __init__(self, arguments, environment, program=DRIVER, folder=None):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(
            [program, *arguments], text=True, env=environment, cwd=folder, **pipes
        )
        self.watchdog = threading.Timer(PATIENCE, self.process.kill)
        self.watchdog.start()
        self.ended = None

    def tell(self, *fields):
        words = [word if isinstance(word, str) else json.dumps(word) for word in fields]
        print(*words, sep="\t", file=self.process.stdin, flush=True)

    def hear(self):
        line = self.process.stdout.readline()
        if not line:
            raise AssertionError(f"the driver has ended: {self.end()}")
        return line.rstrip("\n").split("\t")

    def outcome(self, *fields):
        self.tell(*fields)
        return self.hear()[0]

    def get(self):
        return self.outcome("get", "shop", "web")

    def end(self):
        """Cancels the client. Gives the exit status, the output that is left, and the log."""
        if not self.ended:
            output, log = self.process.communicate()
            self.watchdog.cancel()
            self.ended = self.process.returncode, output, log
        return self.ended

    def log(self):
        return self.end()[2]


class Case(unittest.TestCase):
    program = DRIVER

    @classmethod
    def setUpClass(cls):
        cls.keys = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.authority = issue(cls.keys, "authority")
        cls.identity = issue(cls.keys, "server", cls.authority, "IP:127.0.0.1")

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # Never the kubeconfig or the cluster of whoever runs the tests.
        cleared = ["KUBECONFIG", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"]
        self.environment = os.environ | dict.fromkeys(cleared, "") | {"HOME": str(self.folder)}
        self.serve(self.identity)

    def serve(self, identity, client_authority=None):
        self.server = MockServer(identity, client_authority)
        self.addCleanup(self.server.close)

    def answer(self, *answers):
        self.server.answers += [a if isinstance(a, Answer) else Answer(200, a) for a in answers]

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return file

    def config(self, cluster=None, user=None):
        usual = {
            "server": self.server.url,
            "certificate-authority": str(self.authority.certificate),
        }
        return {
            "current-context": "here",
            "contexts": [{"name": "here", "context": {"cluster": "mock", "user": "node"}}],
            "clusters": [{"name": "mock", "cluster": usual | (cluster or {})}],
            "users": [{"name": "node", "user": {"token": TOKEN} if user is None else user}],
        }

    def start(self, expected_status=0, **options):
        arguments = [f"{key}={value}" for key, value in ({"first": 1} | options).items()]
        driver = Driver(arguments, self.environment, self.program, self.folder)

        def check():
            status, _, log = driver.end()
            self.assertEqual(status, expected_status, log)
            self.assertNotIn(TOKEN, log)

        self.addCleanup(check)
        return driver

    def client(self, cluster=None, user=None, **options):
        self.count = getattr(self, "count", 0) + 1
        file = self.write(f"config-{self.count}", self.config(cluster, user))
        return self.start(kubeconfig=file, **options)
