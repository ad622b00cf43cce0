"""What was stored with, or written against, an earlier release."""

import json

from harness import ROOT, Case

RELEASED = ROOT / "tests/data/released"
TRACES = sorted((RELEASED / "traces").iterdir())
EVICTED = next(path for path in TRACES if path.name.startswith("evicted"))


def fields(value, path=""):
    """The path and the type of everything in a JSON value."""
    found = {(path, type(value).__name__)}
    if isinstance(value, dict):
        found = found.union(*(fields(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        found = found.union(*(fields(item, f"{path}[]") for item in value))
    return found


def shown(steps):
    """The API objects that a run goes through."""
    texts = [step["api"] for step in steps]
    return [text for i, text in enumerate(texts) if i == 0 or text != texts[i - 1]]


class Released(Case):
    def test_each_trace_reproduces_and_becomes_one_of_today(self):
        self.assertEqual(len(TRACES), 13)
        for path in TRACES:
            with self.subTest(trace=path.name):
                old = json.loads(path.read_text())
                report = self.report(1, "replay --itf", str(path))
                self.assertTrue(report["reproduced"])
                stored = shown([state["#meta"] for state in old["states"][1:]])
                self.assertEqual(shown(report["path"])[: len(stored)], stored)
                self.assertEqual(report["itf"]["#meta"]["podproof"]["model"], 3)
                self.assertLessEqual(
                    fields(old["#meta"]["podproof"]), fields(report["itf"]["#meta"]["podproof"])
                )
                self.call(1, "replay", self.write("new.json", json.dumps(report["itf"])))

    def test_a_trace_runs_on_another_release_and_drives_difftest(self):
        self.call(1, "replay --kubelet 1.34.3", str(EVICTED))
        self.assertFalse(self.report(0, "replay --kubelet reference", str(EVICTED))["reproduced"])
        self.call(0, "difftest --trace", str(EVICTED))

    def test_a_trace_of_a_release_that_is_modelled_otherwise_today_reproduces(self):
        trace = json.loads(next(p for p in TRACES if "104107" in p.name).read_text())
        text = json.dumps(trace).replace('"1.34.3"', '"1.36.0"')
        self.assertIn("1.36.0", text)
        self.assertTrue(self.report(1, "replay", self.write("t.json", text))["reproduced"])

    def test_an_unknown_step_is_refused_on_any_release(self):
        new = self.folder / self.trace("evicted-then-succeeded", "1.34.3")
        for path in (EVICTED, new):
            trace = json.loads(path.read_text())
            trace["states"][2]["#meta"]["action"] = "worker.dance"
            self.write("t.json", json.dumps(trace))
            for release in ("1.34.3", "reference"):
                self.refused(f"replay t.json --kubelet {release}", "t.json", "worker.dance")

    def test_a_trace_of_a_later_model_is_refused(self):
        trace = json.loads(EVICTED.read_text())
        trace["#meta"]["podproof"]["model"] = 99
        self.refused("replay " + self.write("t.json", json.dumps(trace)), "newer podproof")

    def test_each_scenario_verifies(self):
        report = self.report(0, "verify", *map(str, (RELEASED / "scenarios").iterdir()))
        self.assertGreater(report["passed"], 10)

    def test_each_report_keeps_its_fields(self):
        stream = str(RELEASED / "stream.jsonl")
        for name, status, words, *more in [
            ("check", 1, "check --scenario evicted-then-succeeded --kubelet 1.34.3"),
            ("replay", 1, "replay", str(EVICTED)),
            ("difftest", 0, "difftest --suite readiness"),
            ("audit", 1, "audit --kubelet 1.8", stream),
            ("explain", 0, "explain --kubelet 1.8", stream),
        ]:
            with self.subTest(report=name):
                old = json.loads((RELEASED / "reports" / f"{name}.json").read_text())
                self.assertEqual(fields(old) - fields(self.report(status, words, *more)), set())

    def test_the_protocol_gives_the_same_answers(self):
        answers = self.call(0, "serve", stdin=(RELEASED / "calls.jsonl").read_text()).stdout
        self.assertEqual(answers, (RELEASED / "answers.jsonl").read_text())
