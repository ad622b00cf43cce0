import json
import re
from xml.etree import ElementTree

from harness import ROOT, Case

DATA = ROOT / "tests/data"
CHECK = "check --scenario evicted-then-succeeded --no-diagnosis"
STREAM = DATA / "released/stream.jsonl"
OTHER_BUG = DATA / "bugs/k8s-108594.jsonl"


class Baselines(Case):
    def keep(self, words, *more):
        return self.write("known.json", self.call((0, 1), words, *more, "--json").stdout)

    def failures(self):
        return len(ElementTree.parse(self.folder / "j.xml").findall(".//failure"))

    def moved(self):
        """The same pod under another name and UID, and on other lines."""
        text = re.sub(r'"uid": ?"[^"]*"', '"uid":"other"', STREAM.read_text())
        return self.write("moved.jsonl", "\n\n" + text.replace("ledger-sum", "ledger-x7k2p"))

    def test_check_fails_only_for_a_new_violation(self):
        self.keep(f"{CHECK} --kubelet 1.34.3")
        report = self.report(0, f"{CHECK} --kubelet 1.37 --baseline known.json --junit j.xml")
        self.assertEqual((report["new"], report["fixed"], self.failures()), ([], [], 0))
        self.assertEqual(report["results"][0]["verdict"], "violated")

        more = f"{CHECK} --kubelet 1.37 --baseline known.json --junit j.xml --property"
        report = self.report(1, more, "terminal-phase-immutable,terminal-implies-stopped")
        self.assertEqual([new["property"] for new in report["new"]], ["terminal-implies-stopped"])
        self.assertEqual(self.failures(), 1)

    def test_check_calls_fixed_only_what_holds(self):
        self.keep(f"{CHECK} --kubelet 1.34.3")
        text = self.call(0, f"{CHECK} --baseline known.json").stdout
        self.assertIn("fixed: terminal-phase-immutable", text)
        for other in ("--depth 3", "--property phase-never-unknown"):
            report = self.report(0, f"{CHECK} --kubelet 1.34.3 --baseline known.json {other}")
            self.assertEqual(report["fixed"], [])

    def test_audit_knows_a_finding_in_another_pod_and_place(self):
        self.keep("audit", str(STREAM))
        report = self.report(0, "audit --baseline known.json --junit j.xml", self.moved())
        self.assertEqual((report["new"], report["fixed"], self.failures()), ([], [], 0))
        self.assertEqual(report["findings"][0]["uid"], "other")

        report = self.report(1, "audit --baseline known.json", str(STREAM), str(OTHER_BUG))
        self.assertIn("terminal-not-ready", [new["rule"] for new in report["new"]])

    def test_audit_calls_fixed_only_what_a_rule_looked_for(self):
        self.keep("audit", str(STREAM))
        rule = "terminal-phase-immutable"
        for more, fixed in (("", True), (f"--ignore {rule}", False)):
            report = self.report(1, f"audit --baseline known.json {more}", str(OTHER_BUG))
            self.assertEqual(rule in [each["rule"] for each in report["fixed"]], fixed)

    def test_explain_fails_only_for_a_new_rejection(self):
        words = "explain --kubelet 1.34.3 --faults none --junit j.xml"
        self.keep(words, str(STREAM))
        self.assertEqual(self.failures(), 1)
        report = self.report(0, f"{words} --baseline known.json", self.moved())
        self.assertEqual((report["new"], report["fixed"], self.failures()), ([], [], 0))

        report = self.report(0, "explain --kubelet 1.8.0 --baseline known.json", str(STREAM))
        self.assertEqual(len(report["fixed"]), 1)
        self.write("clean.json", json.dumps(report))
        self.assertEqual(
            len(self.report(1, f"{words} --baseline clean.json", str(STREAM))["new"]), 1
        )

    def test_the_reports_of_a_release_are_baselines(self):
        reports = DATA / "released/reports"
        self.call(0, f"{CHECK} --kubelet 1.34.3 --baseline", str(reports / "check.json"))
        self.call(0, "audit --baseline", str(reports / "audit.json"), str(STREAM))

    def test_another_file_is_refused(self):
        self.keep("audit", str(STREAM))
        self.refused(f"{CHECK} --baseline known.json", "known.json", "not a report of check")
        self.refused(f"{CHECK} --baseline absent.json", "--baseline", "absent.json")
        self.refused("audit --baseline", "not a report of audit", more=(str(STREAM), str(STREAM)))
        self.write("later.json", '{"version": 2, "engine": "explicit", "results": []}')
        self.refused(f"{CHECK} --baseline later.json", "later.json", "newer podproof")
        self.refused("audit --baseline known.json --junit known.json", "input", more=(str(STREAM),))

    def test_one_change_is_compared_with_its_release(self):
        words = "compare 1.37 1.37 --scenario evicted-then-succeeded"
        self.assertEqual(self.report(0, words)["differences"], [])
        report = self.report(0, f"{words} --limit 1 --set mergeKeepsTerminal=on")
        self.assertEqual((report["a"]["set"], report["b"]["set"]), ([], ["mergeKeepsTerminal=on"]))
        self.assertIn("a", [difference["only"] for difference in report["differences"]])
