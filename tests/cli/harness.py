"""Runs the program as a user does, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PODPROOF", str(ROOT / "build" / "podproof"))
# `.ci/run thorough` sets it.
THOROUGH = os.environ.get("PODPROOF_THOROUGH", "0") != "0"
POD = """\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  restartPolicy: Never
  containers:
    - {name: app, image: example/app}
"""
SCENARIO = """\
podproofScenario: 1
name: mine
pods: [{restartPolicy: Never, containers: [{name: app}]}]
faults: [eviction]
properties: [terminal-phase-immutable]
expect: [{kubelet: 1.34.3, verdict: violated}, {kubelet: reference, verdict: holds}]
"""


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def call(self, status, words, *more, stdin=""):
        """`words` is split at spaces; each of `more` is one argument."""
        command = [PROGRAM, *words.split(), *more]
        run = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, text=True, check=False
        )
        allowed = status if isinstance(status, tuple) else (status,)
        self.assertIn(run.returncode, allowed, f"{command}\n{run.stdout[-2000:]}{run.stderr}")
        return run

    def report(self, status, words, *more, stdin=""):
        report = json.loads(self.call(status, words, *more, "--json", stdin=stdin).stdout)
        self.assertEqual(report["version"], 1)
        return report

    def refused(self, words, *expected, more=()):
        message = self.call(2, words, *more).stderr
        for text in expected:
            self.assertIn(text, message)

    def trace(self, scenario, kubelet):
        report = self.report(1, f"check --scenario {scenario} --kubelet {kubelet} --out traces")
        return report["results"][0]["trace"]


def verdicts(report):
    return {result["verdict"] for result in report["results"]}
