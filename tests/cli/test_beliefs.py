import json
import re

from harness import POD, ROOT, Case

QUICK = "--kubelet 1.37.2 --restarts 0 --max-faults 1 --no-diagnosis"
ENTRIES = "self.status.?containerStatuses.orValue([])"
GRACE = "self.metadata.?deletionGracePeriodSeconds.orValue(0)"
ENDED = "self.status.phase in ['Succeeded', 'Failed']"
RETURN = "running-never-returns-to-pending"
REPORTED = {
    "k8s-90636": (
        "oldSelf.status.phase != 'Failed' || self.status.phase != 'Succeeded'",
        "--kubelet 1.14 --faults delete",
    ),
    "k8s-125410": (
        "oldSelf.status.phase != 'Succeeded' || self.status.phase == 'Succeeded'",
        "--kubelet 1.28 --faults node-deleted",
    ),
    "airflow-68328": (
        f"!({ENDED}) || {ENTRIES}.exists(c, has(c.state.terminated))",
        "--faults rejection",
    ),
    "spark-863": (f"!({ENDED}) || size({ENTRIES}) > 0", "--faults node-deleted"),
    "tekton-8170": (
        f"{ENTRIES}.all(c, c.state.?terminated.exitCode.orValue(0) == 0) ||"
        f" {ENTRIES}.all(c, !has(c.state.running))",
        "--faults none",
    ),
}


class Rules(Case):
    def rules(self, **rules):
        listed = [{"name": name, "rule": rule} for name, rule in rules.items()]
        return self.write("rules.json", json.dumps({"podproofRules": 1, "rules": listed}))

    def check(self, rule, options="--faults none", pod=POD):
        words = f"check {self.write('pod.yaml', pod)} --rules {self.rules(mine=rule)} --out traces"
        words += " --no-diagnosis " + options + " --kubelet 1.37.2" * ("--kubelet" not in options)
        words += "".join(f" {o} 1" for o in ("--restarts", "--max-faults") if o not in options)
        (result,) = self.report((0, 1, 3), words)["results"]
        return result

    def assert_audit_agrees(self, result):
        """The trace's stream ends in the Pod that check showed, and breaks the rule only there."""
        stream = self.call(0, "replay --stream", result["trace"]).stdout
        events = [json.loads(line) for line in stream.splitlines()]
        self.assertEqual(events[-1]["object"], result["self"])
        findings = self.report(1, "audit - --rules rules.json", stdin=stream)["findings"]
        self.assertEqual([f["event"] for f in findings if f["rule"] == "mine"], [len(events)])
        self.assertTrue(self.report(1, "replay", result["trace"])["reproduced"])

    def test_the_beliefs_of_public_reports_can_fail(self):
        for name, (rule, options) in REPORTED.items():
            with self.subTest(name):
                pod = POD + "    - {name: next, image: example/next}\n" * name.startswith("tekton")
                self.assert_audit_agrees(self.check(rule, options, pod))

    def test_a_true_rule_holds(self):
        result = self.check(f"{ENTRIES}.all(c, c.restartCount == 0)")
        self.assertEqual((result["verdict"], result["standing"]), ("holds", "rule"))

    def test_one_value_of_the_model_stands_for_many(self):
        for rule, faults in (
            (f"{ENTRIES}.all(c, c.state.?terminated.exitCode.orValue(0) != 77)", "none"),
            (f"{ENTRIES}.all(c, c.state.?terminated.exitCode.orValue(0) < 200)", "none"),
            (f"{ENTRIES}.all(c, c.state.?terminated.exitCode.orValue(0) % 50 != 49)", "none"),
            (f"{ENTRIES}.all(c, c.state.?terminated.exitCode.orValue(0) < size('four'))", "none"),
            (
                f"{ENTRIES}.all(c, c.state.?waiting.reason.orValue('') != 'InvalidImageName')",
                "failed-start",
            ),
            ("self.status.?reason.orValue('') != 'OutOfnvidia.com/gpu'", "rejection"),
            ("has(self.status.conditions)", "none"),
        ):
            with self.subTest(rule):
                self.assert_audit_agrees(self.check(rule, f"--faults {faults}"))

    def test_a_run_keeps_its_exit_code(self):
        rule = f"""!has(oldSelf.status.containerStatuses) || {ENTRIES}.all(c,
            oldSelf.status.containerStatuses.all(o, !has(o.state.terminated) ||
              c.state.terminated.exitCode == o.state.terminated.exitCode))"""
        self.assertEqual(self.check(rule)["verdict"], "holds")

    def test_a_change_of_something_else_counts(self):
        rule = "oldSelf.status.phase != 'Failed' || self.status.phase != oldSelf.status.phase"
        result = self.check(rule)
        self.assertEqual(result["oldSelf"]["status"], result["self"]["status"])
        self.assert_audit_agrees(result)

    def test_what_the_model_lacks_is_never_said_to_hold(self):
        for rule, lacked in (
            ("!has(self.status.podIP) || self.status.podIP != ''", "status.podIP"),
            ("!has(self.status.message)", "status.message"),
            (f"{GRACE} <= 30", "grace period"),
            ("self.metadata.uid.startsWith('0')", "UID"),
            ("size(oldSelf.metadata.uid) == 36", "UID"),
            ("self.metadata.uid <= oldSelf.metadata.uid", "UID"),
            (f"{ENTRIES}.all(c, size(c.?containerID.orValue('')) < 200)", "containerID"),
            (f"{ENTRIES}.all(c, c.?containerID.orValue('') != 'abc')", "containerID"),
            ("[{'uid': 'a'}].all(m, m.uid != self.metadata.uid)", "UID"),
            (f"{GRACE} == 0 || {GRACE} > self.metadata.generation", "grace period"),
            ("self.status == oldSelf.status || true", "status"),
            (
                "!has(self.status.startTime) || self.status.startTime == oldSelf.status.startTime",
                "a clock",
            ),
            ("self.spec.containers.all(c, c.image != '')", "spec.containers.image"),
        ):
            with self.subTest(rule):
                result = self.check(rule)
                self.assertEqual(result["verdict"], "inconclusive")
                self.assertIn(lacked, " ".join(result["lacks"]))

    def test_what_the_model_knows_in_part_is_decided_that_far(self):
        for rule in (
            "self.metadata.uid == oldSelf.metadata.uid",
            f"{GRACE} == 0 || has(self.metadata.deletionTimestamp)",
            f"{ENTRIES}.all(c, !has(c.state.running) || c.containerID != '')",
        ):
            with self.subTest(rule):
                self.assertEqual(self.check(rule, "--faults delete")["verdict"], "holds")

    def test_an_error_breaks_a_rule(self):
        self.write("pod.yaml", POD)
        rules = self.rules(mine="self.status.containerStatuses[0].restartCount == 0")
        text = self.call(1, f"check pod.yaml --rules {rules} {QUICK}").stdout
        self.assertIn("violated in 0 steps", text)
        self.assertIn("no such key", text)

    def test_rules_beside_properties(self):
        self.write("pod.yaml", POD)
        words = f"check pod.yaml --rules {self.rules(a='true', b='false')} {QUICK} --faults none"
        results = self.report(0, f"{words} --property a,phase-never-unknown")["results"]
        self.assertEqual([each["property"] for each in results], ["phase-never-unknown", "a"])
        self.refused(f"{words} --engine z3", "--rules")
        self.rules(**{"phase-never-unknown": "true"})
        self.refused(words, "built-in")

    def test_compare_judges_both_sides(self):
        rules = self.rules(mine="oldSelf.status.phase != 'Failed' || self.status.phase == 'Failed'")
        words = (
            f"compare 1.37 reference --scenario evicted-then-succeeded --rules {rules} --limit 1"
        )
        judged = [(each["side"], each["verdict"]) for each in self.report(1, words)["rules"]]
        self.assertEqual(judged, [("a", "violated"), ("b", "holds")])


class AuditRules(Case):
    def audit(self, status, rule, phases, more=""):
        """Each of `phases` is a pod's name, its resourceVersion and its phase."""
        self.write(
            "rules.yaml", f"podproofRules: 1\nrules: [{{name: mine, rule: {json.dumps(rule)}}}]"
        )
        pods = [
            {
                "kind": "Pod",
                "metadata": {"name": name, "uid": name, "resourceVersion": version},
                "status": {"phase": phase},
            }
            for name, version, phase in map(str.split, phases)
        ]
        stream = "\n".join(json.dumps({"type": "MODIFIED", "object": pod}) for pod in pods)
        return self.report(status, f"audit - --rules rules.yaml {more}", stdin=stream)

    def events(self, report):
        return [
            f["event"]
            for f in report["findings"]
            if (f["rule"], f["severity"]) == ("mine", "error")
        ]

    def test_old_self_is_the_same_pods_last_version(self):
        phases = ["a 1 Pending", "b 2 Running", "a 3 Running", "a 3 Running", "b 4 Running"]
        report = self.audit(1, "self.status.phase != oldSelf.status.phase", phases)
        self.assertEqual(self.events(report), [5])

    def test_a_snapshot_skips_a_rule_about_changes(self):
        report = self.audit(0, "oldSelf.status.phase == 'Failed'", ["a 1 Pending"])
        self.assertIn("mine", [each["rule"] for each in report["skipped"]])

    def test_a_rule_is_like_a_built_in_one(self):
        rule, phases = "self.status.reason == 'Evicted'", ["a 1 Pending"]
        report = self.audit(1, rule, phases, "--junit out.xml --html out.html")
        self.assertIn("no such key: reason", report["findings"][0]["message"])
        for page in ("out.xml", "out.html"):
            self.assertIn("no such key: reason", (self.folder / page).read_text())
        self.audit(
            0, rule, ["b 7 Pending"], "--baseline " + self.write("known.json", json.dumps(report))
        )
        self.assertEqual(self.events(self.audit(0, rule, phases, "--ignore mine")), [])

    def test_with_no_file_it_lists_the_built_in_ones(self):
        self.assertIn("terminal-phase-immutable", self.call(0, "audit --rules").stdout)
        self.refused("audit - --rules", "No such file", more=[""])
        self.refused(f"audit - --rules {self.write('pod.yaml', POD)}", "not a rules file")


class SlowBeliefs(Case):
    def test_each_false_belief_has_a_true_form(self):
        words = f"check {self.write('pod.yaml', POD)} {QUICK} --time 600 --rules"
        results = self.report(1, words, ROOT / "examples/beliefs.yaml")["results"]
        verdicts = {each["property"]: each["verdict"] for each in results}
        # A Never pod of one container has no way back.
        words = f"check --scenario pending-on-reboot --kubelet 1.37.2 --property {RETURN}"
        (back,) = self.report(1, f"{words} --no-diagnosis --rules", ROOT / "examples/beliefs.yaml")[
            "results"
        ]
        verdicts[RETURN] = back["verdict"]
        false = {name for name in verdicts if name + "-safely" in verdicts}
        self.assertEqual(len(false), 5)
        self.assertEqual(verdicts, {n: "violated" if n in false else "holds" for n in verdicts})


class Streams(Case):
    def test_audit_and_explain_read_a_trace_back(self):
        for scenario, kubelet in (
            ("evicted-then-succeeded", "1.37.2"),
            ("pending-on-reboot", "1.34.3"),
            ("false-success", "1.17.2"),
            ("k8s-124176", "1.37.2"),
        ):
            with self.subTest(scenario):
                words = (
                    f"check --scenario {scenario} --kubelet {kubelet} --no-diagnosis --out traces"
                )
                trace = next(
                    r["trace"] for r in self.report((0, 1), words)["results"] if "trace" in r
                )
                stream = self.call(0, "replay --stream", trace).stdout
                self.assertTrue(re.match('{"type":"ADDED","object":{"apiVersion":"v1"', stream))
                self.assertTrue(self.report((0, 1), "audit -", stdin=stream)["findings"])
                self.report(0, f"explain - --kubelet {kubelet}", stdin=stream)

    def test_a_stream_is_no_report(self):
        self.refused(
            "replay --stream --json", "--stream", more=[self.trace("false-success", "1.17.2")]
        )


class Node(Case):
    def test_bad_input_is_refused_before_it_connects(self):
        node = "node --kubeconfig missing.yaml"
        self.refused(node, "missing.yaml")
        self.refused(f"{node} --name A_b", "--name")
        self.refused(f"{node} --bind some", "asking")
        self.refused(f"{node} --faults resize", "resize")
        self.refused(f"{node} --kubelet 3", "--kubelet")
        self.refused(f"{node} --trace {self.write('pod.yaml', POD)}", "not a podproof trace")
