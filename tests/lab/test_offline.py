"""The parts of the lab that need no root, no gRPC and no Kubernetes."""

import json
import os
import re
import tarfile
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from common import BUGS, LAB, PROGRAM, ROOT, released, report, run, traces
from podproof_lab import case_file, cases, observed, requirements, schedule, trace
from podproof_lab.judge import Judge
from podproof_lab.player import Player
from podproof_lab.support import LabError


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def bug(self, name):
        return traces(self.folder, name, BUGS[name])[0]

    def plan(self, path):
        return report(LAB, "reproduce", path, "--plan")

    def refused(self, words, *expected):
        done = run(*words)
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        for text in expected:
            self.assertIn(text, done.stderr)

    def unpack(self, part):
        with tarfile.open(ROOT / "tests/data/lab.tar.xz") as archive:
            archive.extractall(self.folder)
        return self.folder / part


class Schedules(Case):
    def test_the_writer_is_held_from_the_eviction_until_its_request(self):
        steps = self.plan(self.bug("evicted-then-succeeded"))["schedule"]
        held = [step["action"] for step in steps if "writer" in step["held"]]
        self.assertRegex(held[0], "^kubelet.evict")
        self.assertIn("worker.mark-stopped", held)
        self.assertEqual(steps[-2]["moves"], ["send"])

    def test_a_deletion_is_kept_from_the_kubelet_until_the_informers_step(self):
        for path in (released("pending-on-delete"), self.bug("false-success")):
            steps = self.plan(path)["schedule"]
            held = [step["action"] for step in steps if "watch" in step["held"]]
            self.assertEqual(held, ["informer.add", "client.delete", "informer.update"])

    def test_what_the_kubelet_does_at_once_has_one_move(self):
        steps = self.plan(released("false-success"))["schedule"]
        self.assertEqual([step["step"] for step in steps], list(range(1, 10)))
        moves = {step["action"]: step["moves"] for step in steps if step["moves"]}
        del moves["informer.add"], moves["client.delete"], moves["informer.update"]
        self.assertEqual(moves, {"worker.report": ["await-first-sync"], "writer.get": ["send"]})

    def test_a_stuck_pod_gets_no_nudge(self):
        for path in (released("stuck-unready"), self.bug("stuck-unready")):
            moved = [step["action"] for step in self.plan(path)["schedule"] if step["moves"]]
            self.assertEqual(moved[-1], "client.read-pods")

    def test_released_traces_have_schedules(self):
        paths = sorted((ROOT / "tests/data/released/traces").glob("*.itf.json"))
        self.assertGreaterEqual(len(paths), 13)
        for path in paths:
            with self.subTest(path.name):
                plan = self.plan(path)
                self.assertNotIn("no move", str(plan))
                if plan["scenario"] in BUGS:
                    self.assertTrue(plan["observable"])
                    self.assertNotIn("cannotForce", str(plan))

    def test_every_step_of_the_model_has_moves_or_a_reason(self):
        source = "".join(path.read_text() for path in (ROOT / "model").rglob("*.cpp"))
        actors = "client|clock|container|controller|housekeeping|informer|kubelet|loop|node"
        names = set(
            re.findall(rf'"((?:{actors}|pleg|pod-gc|runtime|worker|writer)[-\w]*\.[-\w]+)"', source)
        )
        self.assertGreater(len(names), 60)
        wanted = trace.read(PROGRAM, self.bug("false-success"))
        last = wanted.steps[-1]
        for name in names:
            last.action, last.container = name, "app"
            entry = schedule.derive(wanted)[-1]
            self.assertNotIn("no move", entry.cannot_force, name)
            for move in entry.moves:
                self.assertTrue(callable(getattr(Player, move.name)), name)

    def test_it_says_which_step_cannot_be_forced(self):
        path = traces(self.folder, "evicted-then-succeeded", "1.34.3", "--faults", "shutdown")[0]
        text = run(LAB, "reproduce", path, "--plan").stdout
        self.assertRegex(text, r"begins to shut down.*\n +CANNOT BE FORCED: .*logind")
        options = ["--property", "success-is-final"]
        path = traces(self.folder, "evicted-then-succeeded", "1.34.3", *options)[0]
        self.assertIn("takes the pod for its next stage at once", str(self.plan(path)))

    def test_it_says_when_a_violation_cannot_be_observed(self):
        self.assertTrue(all(self.plan(self.bug(name))["observable"] for name in BUGS))
        for name, kubelet in (("stuck-unavailable", "1.14"), ("k8s-138446", "1.34.1")):
            self.assertFalse(self.plan(traces(self.folder, name, kubelet)[0])["observable"], name)

    def test_what_only_the_labs_own_requests_decide_cannot_be_observed(self):
        options = ["--property", "lost-node-fails-pods", "--faults", "node-deleted"]
        path = traces(self.folder, "pending-on-delete", "1.17.2", *options)[0]
        self.assertFalse(self.plan(path)["observable"])

    def test_a_closed_pipe_is_no_error(self):
        done = run("sh", "-c", '"$0" reproduce --plan "$1" | true', LAB, self.bug("false-success"))
        self.assertEqual(done.stderr, "")

    def test_a_trace_is_read_as_people_save_it(self):
        path = self.bug("false-success")
        plan = self.plan(path)
        for encoding in ("utf-8-sig", "utf-16"):
            saved = self.folder / "my trace.json"
            saved.write_text(path.read_text(), encoding, newline="\r\n")
            self.assertEqual(self.plan(saved), plan)


class Recordings(Case):
    def shown(self, path, actions, guarantee=None):
        """By the trace's own property, or else by this guarantee."""
        stream = actions.with_name(actions.name.replace(".actions", ""))
        wanted = trace.read(PROGRAM, path)
        wanted.itf["#meta"]["podproof"]["property"] = guarantee or wanted.property
        judged = self.folder / "judged.json"
        judged.write_text(json.dumps(wanted.itf))
        return Judge(PROGRAM, wanted, judged).shown(
            "pod",
            stream.read_bytes().splitlines(),
            [json.loads(line) for line in actions.read_text().splitlines()],
        )

    def test_the_judge_tells_real_hits_from_real_misses(self):
        streams = sorted(self.unpack("reproduced").glob("*/*.actions.jsonl"))
        self.assertEqual(len(streams), 8)
        for actions in streams:
            name = actions.name.removesuffix(".actions.jsonl")
            for path in (self.bug(name), released(name)):
                shown = self.shown(path, actions)
                self.assertEqual(shown is not None, actions.parent.name == BUGS[name], actions)

    def test_what_is_not_observed_breaks_no_guarantee(self):
        hidden = (f"node.containers[app].{name}" for name in ("answer", "stoppedAlone", "runLost"))
        self.assertFalse(any(map(observed.is_observable, hidden)))
        skew = traces(self.folder, "probe-skew", "1.13", "--control-plane", "1.14")[0]
        self.assertFalse(self.plan(skew)["observable"])
        folder = self.unpack("reproduced")
        for name in ("pending-on-reboot", "pending-on-delete"):
            actions = folder / BUGS[name] / f"{name}.actions.jsonl"
            self.assertIsNone(self.shown(released(name), actions, "healthy-not-restarted"))
            self.assertIsNone(self.shown(released(name), actions, "pending-only-after-loss"))
        # Had no record been removed, the deleted pod's return to Pending would have no excuse.
        lines = actions.read_text().splitlines()
        actions.write_text("\n".join(line for line in lines if "container-remove" not in line))
        self.assertIsNotNone(self.shown(released(name), actions, "pending-only-after-loss"))

    def test_the_pods_that_corrected_the_model_are_explained(self):
        kept = sorted(self.unpack("corrections").glob("*/*.case.json"))
        self.assertEqual(len(kept), 20)
        for case in kept:
            stream = case.with_name(case.name.replace(".case.json", ".jsonl"))
            faults = stream.with_suffix(".faults").read_text().strip()
            self.assertLessEqual(set(case_file.read(case).faults()), set(faults.split(",")))
            words = ["explain", stream, "--kubelet", case.parent.name, "--faults", faults]
            result = report(PROGRAM, *words, "--memory", 1000)
            self.assertEqual(result["pods"][0]["verdict"], "explained", case)

    def test_bad_observations_are_refused(self):
        seen = self.folder / "seen.json"
        words = [PROGRAM, "replay", self.bug("false-success"), "--observed", seen]
        for values, cause in (({"api.lfe": "gone"}, "no variable"), ({"api.life": "x"}, "live")):
            seen.write_text(json.dumps({"version": 1, "states": [{"values": values}]}))
            self.refused(words, "seen.json:1: states[0].values.api.l", cause)


class Cases(Case):
    def test_a_seed_fixes_the_cases(self):
        self.assertEqual(cases.random_batch(1, 0, 20, 34), cases.random_batch(1, 0, 20, 34))
        self.assertNotEqual(cases.random_batch(1, 0, 20, 34), cases.random_batch(2, 0, 20, 34))

    def test_every_action_is_drawn_and_every_case_survives_its_file(self):
        drawn = [case for number in range(60) for case in cases.random_batch(7, number, 5, 34)]
        actions = {event.action for case in drawn for event in case.events + case.node_events}
        self.assertEqual(actions, {*cases.POD_ACTIONS, *cases.NODE_ACTIONS})
        path = self.folder / "case.json"
        for case in drawn:
            for each in (case, *cases.simpler(case)):
                path.write_text(json.dumps(each.to_json()), "utf-16", newline="\r\n")
                self.assertEqual(case_file.read(path), each)
                self.assertTrue(each is case or each.size() < case.size())

    def test_a_bad_case_names_the_place(self):
        good = cases.random_batch(1, 0, 1, 34)[0].to_json()
        never = {"restartPolicy": "Never"}
        path = self.folder / "case.json"
        for change, *expected in (
            ({"podproofCase": 2}, "newer"),
            ({"events": [{"at": 1, "action": "explode"}]}, "events[0]", "explode", "evict"),
            ({"events": [{"at": 1, "action": "exit", "container": "x"}]}, "events[0]", "'x'"),
            ({"events": [{"at": 1, "action": "hold", "kind": "x"}]}, "events[0]", "watch"),
            ({"events": [{"at": "soon", "action": "touch"}]}, "events[0]", "soon"),
            (
                {"pod": never | {"containers": [{"name": "a", "restartOn": ["x"]}]}},
                "pod",
                "success",
            ),
            ({"pod": never | {"containers": [{"name": "a", "readiness": True}]}}, "pod", "bool"),
            ({"pod": {"containers": []}}, "pod", "restartPolicy"),
            ({"pod": {"restartPolicy": "Never", "containers": []}}, "pod", "no app container"),
        ):
            path.write_text(json.dumps(good | change))
            self.refused([LAB, "fuzz", "--case", path], "case.json", *expected)
        path.write_text("{\n  nonsense")
        self.refused([LAB, "fuzz", "--case", path], "line 2")


class Refusals(Case):
    def test_it_names_all_that_is_missing(self):
        with (
            mock.patch.object(os, "geteuid", return_value=1000),
            mock.patch.object(requirements, "SEARCH_PATH", str(self.folder)),
            self.assertRaises(LabError) as refusal,
        ):
            requirements.find(self.folder, self.folder)
        for text in ("root", "etcd-server", "containerd", "kubelet, in", "CNI plugin bridge"):
            self.assertIn(text, str(refusal.exception))

    def test_the_command_says_so_and_makes_nothing(self):
        words = ["reproduce", self.bug("false-success"), "--k8s", self.folder]
        self.refused([LAB, *words, "--out", self.folder / "out"], "kube-apiserver, in")
        self.assertFalse((self.folder / "out").exists())
        self.refused([LAB, *words], "--out DIR")
        words[1] = self.bug("stuck-unready")
        self.refused([LAB, *words, "--out", self.folder / "out"], "kube-controller-manager, in")

    def test_bad_input(self):
        self.refused([LAB], "valid choices")
        self.refused([LAB, "reproduce", self.folder / "none.json"], "none.json")
        self.refused([LAB, "reproduce", ROOT / "docs/examples/deployment.yaml"], "not a podproof")
        self.refused([LAB, "record", "rebot"], "rebot", "reboot-init")
        self.refused([LAB, "fuzz", "--pods", "0"], "--pods")
        self.refused([LAB, "fuzz", "--kubelet", "1.x"], "unknown release")

    def test_version(self):
        self.assertEqual(
            run(LAB, "--version").stdout.split()[1], run(PROGRAM, "--version").stdout.split()[-1]
        )
