"""Input that is too large to decide is never green."""

import json
from xml.etree import ElementTree

from harness import Case, verdicts

FAILED = "self.status.phase == 'Failed'"


def pod(containers, name="wide", **more):
    specs = [{"name": f"{name}{i}", **more} for i in range(containers)]
    return {
        "kind": "Pod",
        "metadata": {"name": name, "uid": name},
        "spec": {"restartPolicy": "Never", "nodeName": "node", "containers": specs},
        "status": {"phase": "Failed", "reason": "NodeAffinity"},
    }


class Sizes(Case):
    def test_a_manifest_short_of_the_least_bound_is_inconclusive(self):
        self.write("m", json.dumps(pod(4)))
        words = "check m --kubelet 1.34.3 --property terminal-not-ready --memory 30 --junit j.xml"
        report = self.report(3, words)
        self.assertEqual(verdicts(report), {"inconclusive"})
        self.assertEqual(report["results"][0]["bounds"]["maxFaults"], 1)
        [case] = ElementTree.parse(self.folder / "j.xml").iter("testcase")
        self.assertIsNotNone(case.find("error"))

    def test_a_wide_pod_is_decided_in_lockstep_and_by_a_proof(self):
        wide = pod(5)
        wide["spec"]["restartPolicy"] = "Never"
        words = "check - --kubelet 1.34.3 --faults eviction --restarts 0 --max-faults 1 --time 600"
        words += " --property terminal-phase-immutable,no-false-success --no-diagnosis --out traces"
        broken, kept = self.report(1, words, stdin=json.dumps(wide))["results"]
        self.assertIn("lockstep", broken["reductions"])
        self.assertTrue(self.report(1, "replay", broken["trace"])["reproduced"])
        self.assertEqual(kept["verdict"], "holds")
        self.assertIn("induction", kept["reductions"])

    def test_a_rule_is_broken_in_lockstep_and_never_held_by_it(self):
        rules = [
            {"name": "final", "rule": "oldSelf.status.phase != 'Failed' || " + FAILED},
            {"name": "known", "rule": "self.status.phase != 'Unknown'"},
        ]
        self.write("r.json", json.dumps({"podproofRules": 1, "rules": rules}))
        words = "check - --kubelet 1.34.3 --faults eviction --restarts 0 --max-faults 1 --time 600"
        words += " --rules r.json --memory 150 --no-diagnosis"
        broken, kept = self.report(1, words, stdin=json.dumps(pod(4)))["results"]
        self.assertIn("lockstep", broken["reductions"])
        self.assertEqual(kept["verdict"], "inconclusive")

    def test_smaller_bounds_count_if_the_user_fixed_them(self):
        self.write("m", json.dumps(pod(2)))
        words = "check m --kubelet 1.34.3 --property terminal-not-ready --max-faults 0"
        self.assertRegex(self.call(0, words).stdout, r"holds +\(0 restarts, 0 faults")

    def test_building_the_model_keeps_the_limits(self):
        self.write("m", json.dumps(pod(60, readinessProbe={"exec": {}})))
        for limit, name in (("--time 0.01", "time"), ("--memory 1", "memory")):
            report = self.report(3, f"check m {limit}")
            self.assertEqual((report["states"], report["runs"][0]["stoppedBy"]), (0, name))

    def test_too_many_containers_are_refused(self):
        self.write("m", json.dumps(pod(65, readinessProbe={"exec": {}})))
        for command in ("check", "graph", "sweep", "prove", "export --format smt2"):
            self.refused(f"{command} m", "spec.containers[64]", "more than the 64")

    def test_explain_goes_on_past_a_pod_that_is_too_wide(self):
        self.write("m", json.dumps({"kind": "List", "items": [pod(65), pod(1, "narrow")]}))
        wide, narrow = self.report(3, "explain m --kubelet 1.34.3")["pods"]
        self.assertIn("at most 64", wide["obstacle"])
        self.assertEqual(narrow["verdict"], "explained")
