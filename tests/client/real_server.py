#!/usr/bin/env python3
"""What a mock cannot show: that a real kube-apiserver reads the client's writes as they are meant.

It runs in the lab's isolation, and so needs root.
"""

import argparse
import os
import sys
import unittest
from pathlib import Path

from client_case import DRIVER, ROOT, Driver

sys.path.insert(0, str(ROOT / "src" / "lab"))

import client_case  # noqa: E402
from podproof_lab import control_plane, isolation, requirements  # noqa: E402
from podproof_lab.daemons import Daemons  # noqa: E402
from podproof_lab.layout import BIN  # noqa: E402
from podproof_lab.support import LabError  # noqa: E402

PODS = "/api/v1/namespaces/shop/pods"
GATE = {"type": "example.com/gate", "status": "True"}


class RealServer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.plane = control_plane.ControlPlane(Daemons())
        cls.plane.start()
        cls.plane.wait_until_up()
        cls.plane.api("POST", "/api/v1/namespaces", {"metadata": {"name": "shop"}})

    def setUp(self):
        self.client = Driver([f"kubeconfig={self.plane.kubeconfig('kubelet')}"], os.environ)
        self.addCleanup(self.client.end)
        self.addCleanup(self.remove)
        self.create()

    def create(self):
        spec = {"nodeName": "n", "containers": [{"name": "app", "image": "i"}]}
        self.plane.api("POST", PODS, {"metadata": {"name": "web"}, "spec": spec})

    def remove(self):
        self.plane.api("DELETE", f"{PODS}/web", {"gracePeriodSeconds": 0})

    def read(self):
        return self.plane.api("GET", f"{PODS}/web")

    def prepare(self, status):
        return self.plane.api("PATCH", f"{PODS}/web/status", {"status": status})

    def patch(self, pod, merged):
        identity = pod["metadata"]["uid"], pod["metadata"]["resourceVersion"]
        return self.client.outcome("patch", "shop", "web", *identity, pod["status"], merged)

    def test_fields_that_we_lack_survive(self):
        entry = {"name": "app", "image": "i", "imageID": "sha256:1", "state": {"running": {}}}
        ready = {"type": "Ready", "status": "False", "reason": "No", "observedGeneration": 1}
        old = {"type": "Old", "status": "True"}
        pod = self.prepare(
            {"reason": "R", "containerStatuses": [entry], "conditions": [ready, old, GATE]}
        )
        exited = {"name": "app", "image": "i", "state": {"terminated": {"exitCode": 3}}}
        conditions = [GATE, {"type": "New", "status": "True"}, {"type": "Ready", "status": "True"}]
        merged = {"phase": "Running", "containerStatuses": [exited], "conditions": conditions}
        self.assertEqual(self.patch(pod, merged), "ok")

        status = self.read()["status"]
        self.assertEqual((status["qosClass"], status.get("reason")), ("BestEffort", None))
        [shown] = status["containerStatuses"]
        self.assertEqual((shown["imageID"], [*shown["state"]]), ("sha256:1", ["terminated"]))
        conditions[2]["observedGeneration"] = 1
        self.assertEqual(
            [{key: value for key, value in c.items() if value} for c in status["conditions"]],
            conditions,
        )

    def test_addresses_change_and_vanish(self):
        for address in ["10.0.0.2", None]:
            self.remove()
            self.create()
            both = [{"ip": "10.0.0.1"}, {"ip": "fd00::1"}]
            pod = self.prepare(
                {"podIP": "10.0.0.1", "podIPs": both, "hostIP": "10.0.0.1", "hostIPs": both}
            )
            merged = {"phase": "Pending", "podIP": address, "hostIP": address}
            self.assertEqual(self.patch(pod, merged), "ok")
            status = self.read()["status"]
            self.assertEqual((status.get("podIP"), status.get("hostIP")), (address, address))

    def test_a_stale_version_is_a_conflict(self):
        stale = self.read()
        newer = self.prepare({"conditions": [GATE]})
        self.assertEqual(self.patch(stale, {"phase": "Failed"}), "conflict")
        self.assertEqual(self.read(), newer)

    def test_a_pod_under_a_reused_name_is_not_touched(self):
        old = self.read()
        self.remove()
        self.assertEqual(self.patch(old, {"phase": "Failed"}), "notFound")
        self.create()
        new = self.read()
        self.assertEqual(self.patch(old, {"phase": "Failed"}), "conflict")
        old["metadata"]["resourceVersion"] = new["metadata"]["resourceVersion"]
        self.assertIn(self.patch(old, {"phase": "Failed"}), ["conflict", "error"])
        outcome = self.client.outcome("delete", "shop", "web", old["metadata"]["uid"])
        self.assertEqual((outcome, self.read()), ("conflict", new))
        outcome = self.client.outcome("delete", "shop", "web", new["metadata"]["uid"])
        self.assertEqual((outcome, self.client.get()), ("ok", "notFound"))

    def test_an_invalid_status_is_an_error_with_its_field(self):
        self.assertEqual(self.patch(self.read(), {"podIP": "none"}), "error")
        self.assertRegex(self.client.log(), r"^PATCH .*HTTP 422: Invalid: .*podIP.*\n$")


def run_tests() -> int:
    client_case.DRIVER = str(BIN / "client_driver")
    tests = unittest.main(argv=sys.argv[:1], exit=False, warnings="ignore")
    return 0 if tests.result.wasSuccessful() else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--k8s", type=Path, default=ROOT / ".cache/kubernetes/1.34.3")
    parser.add_argument("--driver", type=Path, default=Path(DRIVER))
    arguments = parser.parse_args()
    if not arguments.driver.is_file():
        parser.error(f"{arguments.driver} is missing; run ./dev build client_driver")
    try:
        shares = requirements.find(arguments.k8s, None)
    except LabError as error:
        parser.error(str(error))
    sys.exit(isolation.run(run_tests, shares | {BIN / "client_driver": arguments.driver}, {}))
