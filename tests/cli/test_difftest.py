import json
from xml.etree import ElementTree

from harness import Case

SMALL = "difftest --suite readiness"


class Difftest(Case):
    def test_an_old_release_differs_from_our_manager(self):
        for kubelet in ("1.5.3", "1.17.2", "1.34.3"):
            report = self.report(1, f"{SMALL} --kubelet {kubelet} --fail-fast --junit j.xml")
            self.assertLess(report["covered"], report["total"])
            suite = ElementTree.parse(self.folder / "j.xml").find("testsuite")
            self.assertEqual(suite.get("failures"), "1")

    def test_a_mismatch_has_the_field_and_lines_that_repeat_it(self):
        lying = """podproof serve | sed -u 's/"phase":"Running"/"phase":"Failed"/'"""
        [mismatch] = self.report(1, SMALL, "--fail-fast", "--impl", lying)["mismatches"]
        self.assertEqual(mismatch["field"], "statuses[uid-1].phase")
        self.assertEqual((mismatch["expected"], mismatch["actual"]), ("Running", "Failed"))
        self.assertLessEqual(len(mismatch["calls"]), 3)
        answers = self.call(0, "serve", stdin="\n".join(mismatch["lines"])).stdout.splitlines()
        self.assertEqual(json.loads(answers[-1])["statuses"]["uid-1"]["phase"], "Running")

    def mismatches(self, status, edit, options="--guarantees-only"):
        impl = f"podproof serve | sed -u -E '{edit}'"
        return self.report(status, f"{SMALL} {options} --impl", impl)["mismatches"]

    def test_a_mismatch_says_which_guarantees_it_can_break(self):
        mismatches = self.mismatches(1, 's/"phase":"Running"/"phase":"Unknown"/g')
        self.assertIn("phase-never-unknown", mismatches[0]["breaks"])
        self.assertIn("Unknown", mismatches[0]["paths"]["phase-never-unknown"][-1]["api"])

    def test_other_words_break_none(self):
        reworded = "s/ContainersNotReady/Reworded/g"
        mismatches = self.mismatches(0, reworded)
        self.assertEqual({(*m["breaks"], m["breaksNoOther"]) for m in mismatches}, {(True,)})
        self.assertEqual(self.mismatches(1, reworded, ""), mismatches)

    def test_a_manager_is_followed_to_where_its_difference_leads(self):
        """The model's own manager would repair Ready at its next periodic pass."""
        never_ready = (
            '/"verb":"patch"/s/"status":"True","type":"Ready"/"status":"False","type":"Ready"/'
        )
        breaks = [name for each in self.mismatches(1, never_ready) for name in each["breaks"]]
        self.assertIn("ready-converges", breaks)

    def test_a_baseline_excuses_only_what_it_has(self):
        words = f"{SMALL} --kubelet 1.34.3"
        known = self.write("known.json", json.dumps(self.report(1, words)))
        self.assertEqual(self.report(0, f"{words} --baseline {known}")["new"], [])
        self.assertTrue(self.report(0, f"{SMALL} --baseline {known}")["fixed"])
        self.assertTrue(self.mismatches(1, "s/Pending/Running/g", f"--baseline {known}"))

    def test_a_manager_that_sends_nothing_fails(self):
        idle = """while read -r _; do echo '{"statuses": {}, "version": 1}'; done"""
        self.report(1, "difftest --trace", self.trace("false-success", "1.17.2"), "--impl", idle)
        self.report(1, f"{SMALL} --guarantees-only --impl", idle)

    def test_a_program_that_does_not_speak_the_protocol(self):
        for command, expected in [
            ("exit 7", "exited with status 7"),
            ("kill -9 $$", "signal 9"),
            ("./absent", "not found"),
            ("echo nonsense", "received: nonsense"),
            ("echo '[]'", "received: []"),
            ("""echo '{"statuses": {}}'""", "version"),
            ("""echo '{"statuses": {}, "version": 1}'""", "call 2"),
            ("cat", "statuses"),
        ]:
            with self.subTest(command=command):
                self.refused(SMALL, "--impl", expected, more=("--impl", command))
        self.refused(SMALL, "no answer", "flush", more=("--timeout", "0.2", "--impl", "sleep 600"))

    def test_our_manager_does_not_make_the_known_mistakes(self):
        for scenario, kubelet in (
            ("stale-terminate", "1.5.3"),
            ("false-success", "1.17.2"),
            ("evicted-then-succeeded", "1.34.3"),
        ):
            trace = self.trace(scenario, kubelet)
            report = self.report(0, "difftest --trace", trace)
            self.assertEqual(report["mismatches"], [])
            self.assertTrue(any(step["release"] != step["subject"] for step in report["steps"]))
            served = self.report(0, "difftest --trace", trace, "--impl", "podproof serve")
            self.assertEqual(served["steps"], report["steps"])

    def test_a_manager_that_makes_the_mistake_is_told(self):
        inventing = """podproof serve | sed -u 's/"phase":"[A-Za-z]*"/"phase":"Succeeded"/g'"""
        trace = self.trace("false-success", "1.17.2")
        self.assertTrue(
            self.report(1, "difftest --trace", trace, "--impl", inventing)["mismatches"]
        )


class SlowDifftest(Case):
    def test_every_transition_in_process_and_through_serve(self):
        # `verify` runs every suite in process, and `./dev bench serve` every one through a pipe.
        suites = "api-failures,sidecar,probes-and-restart,static,restart-rules,shutdown,two-pods"
        report = self.report(0, f"difftest --suite {suites}")
        self.assertEqual(report["covered"], report["total"])
        self.assertGreater(report["cases"], 1000)
        self.assertEqual(report["mismatches"], [])
        self.assertEqual(
            self.report(0, f"difftest --suite {suites} --impl", "podproof serve"), report
        )
