"""`conform`, with real recordings in place of labs."""

import argparse
import itertools
import os
import tarfile
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from common import LAB, PROGRAM, ROOT, run
from podproof_lab.conform import bugs, command, plan, report, streams
from podproof_lab.conform.build import Build, Outcome, Result
from podproof_lab.support import LabError

FALSE_SUCCESS, EVICTED = bugs.BUGS[0], bugs.BUGS[3]


class Conform(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def build(self, kubelet, *switches, built="1.34.3"):
        options = argparse.Namespace(kubelet=kubelet, set=switches, feature_gates="", logs=None)
        options.k8s = options.cni = options.out = self.folder
        return command.build_for(options, PROGRAM, built, built)

    def outcome(self, build, bug, *shown):
        """Each try of the lab shows the bug or not."""
        reports = [
            {"hits": int(each), "observable": True, "schedule": []}
            | {"tries": [{"shown": each, "event": 3, "recording": "r.jsonl"}]}
            for each in shown
        ]
        with mock.patch.object(Build, "lab", side_effect=reports) as lab:
            (result,) = bugs.play_bug(build, bug)
        self.assertEqual(lab.call_count, len(shown))
        return result.outcome

    def test_a_bug_must_show_where_the_model_has_it_and_only_there(self):
        release = self.build("1.34.3")
        self.assertEqual(self.outcome(release, FALSE_SUCCESS, False), Outcome.SAME)
        self.assertEqual(self.outcome(release, FALSE_SUCCESS, True), Outcome.CAME_BACK)
        self.assertEqual(self.outcome(release, EVICTED, False, True), Outcome.SAME)
        self.assertEqual(self.outcome(release, EVICTED, False, False, False), Outcome.WENT)

    def test_a_switch_declares_a_fix(self):
        fixed = self.build("1.34.3", "mergeKeepsTerminal=on")
        self.assertEqual(self.outcome(fixed, EVICTED, False), Outcome.SAME)
        self.assertEqual(self.outcome(fixed, EVICTED, True), Outcome.CAME_BACK)

    def test_a_release_is_given_only_pods_that_it_accepts(self):
        self.assertEqual(len(bugs.possible_bugs(self.build("1.34.3"))), 5)
        self.assertEqual(bugs.possible_bugs(self.build("1.37")), [*bugs.BUGS])

    def test_a_build_with_no_version_needs_a_release(self):
        self.assertEqual(self.build(None, built="1.36.3").minor, 36)
        self.assertEqual(self.build("1.37", built="0.0.0-master").minor, 37)
        with self.assertRaisesRegex(LabError, "--kubelet"):
            self.build(None, built="0.0.0-master")

    def test_a_stream_is_explained_only_by_what_was_done(self):
        with tarfile.open(ROOT / "tests/data/recordings.tar.xz") as archive:
            wanted = [each for each in archive if "1.34.3/reboot-init." in each.name]
            archive.extractall(self.folder, wanted)
        (actions,) = self.folder.rglob("*.actions.jsonl")
        recording = str(actions).replace(".actions", "")
        played = {"scenario": "reboot-init", "recording": recording, "timeouts": 0}
        build = self.build("1.34.3")
        self.assertEqual(streams.judge_scenario(build, played).outcome, Outcome.SAME)
        stalled = streams.judge_scenario(build, played | {"timeouts": 1})
        self.assertEqual(stalled.outcome, Outcome.UNDECIDED)
        actions.write_text("")
        self.assertEqual(streams.judge_scenario(build, played).outcome, Outcome.REJECTED)

    def test_only_what_is_required_is_played_after_the_time(self):
        def part(name, required):
            return plan.Part(
                "bug", [name], lambda: [Result("bug", name, Outcome.SAME, "")], required
            )

        broken = plan.Part("bug", ["broken"], mock.Mock(side_effect=LabError("it died")), True)
        parts = [part("first", True), broken, part("late", False)]
        results = plan.play_all(parts, itertools.repeat(part("more", False)), 1, 2)
        self.assertEqual(
            [(each.name, each.outcome) for each in results],
            [("first", "same"), ("broken", "error"), ("late", "skipped")],
        )

    def test_a_panic_that_the_lab_causes_is_not_held_against_the_build(self):
        part = plan.Part("fuzz", ["seed-1"], mock.Mock())
        self.assertEqual(part.failed_with("panic: in doPodResizeAction")[0].outcome, "skipped")
        self.assertEqual(part.failed_with("panic: in SyncPod")[0].outcome, "error")

    def test_a_few_undecided_random_pods_are_named_and_not_counted(self):
        def outcomes(*verdicts):
            pods = [("r", {"name": "p", "verdict": v, "event": 1, "shown": ""}) for v in verdicts]
            return [each.outcome for each in streams.judge_batch("seed-1", 25, pods)]

        self.assertEqual(outcomes("inconclusive"), ["same", "skipped"])
        self.assertEqual(outcomes(*["inconclusive"] * 3), ["undecided"])
        self.assertEqual(outcomes("inconclusive", "rejected"), ["rejected"])

    def test_what_is_required_comes_first(self):
        parts, _ = plan.parts_for(self.build("1.34.3"), 1)
        required = [part.required for part in parts]
        self.assertEqual(required, sorted(required, reverse=True))
        self.assertEqual(
            {part.kind for part in parts if part.required}, {"bug", "scenario", "fuzz"}
        )

    def test_reports(self):
        results = [Result("fuzz", each, each, "<a>\x1b", ["]]>\x00"]) for each in Outcome]
        suite = ElementTree.fromstring(report.as_junit(results))[0]
        counts = [suite.get(key) for key in ("tests", "failures", "errors", "skipped")]
        self.assertEqual(counts, ["7", "3", "2", "1"])
        self.assertIn("differs from 1.34.3", report.as_text("1.17.2", "1.34.3", results))
        self.assertEqual([report.exit_status([each]) for each in results], [0, 1, 1, 1, 3, 2, 0])

    def test_bad_input_is_refused_before_anything_runs(self):
        kept = self.folder / "pod.yaml"
        kept.write_text("kind: Pod")
        for words, cause in (
            (["--kubelet", "2.0"], "2.0"),
            (["--kubelet", "1.37", "--set", "nothing=on"], "nothing"),
            (["--junit", kept], "no JUnit report"),
            (["--junit", self.folder / "a/b.xml"], "cannot write"),
        ):
            done = run(LAB, "conform", "--k8s", self.folder, "--out", self.folder / "out", *words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
        self.assertEqual(os.listdir(self.folder), ["pod.yaml"])
