"""The parts of the lab that need no root, no gRPC and no Kubernetes."""

import dataclasses
import hashlib
import json
import os
import re
import tarfile
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import hunt
from common import (
    BUGS,
    FEATURE_BUGS,
    LAB,
    PROGRAM,
    ROOT,
    TRACKED,
    pod_of,
    released,
    report,
    run,
    trace_of,
    traces,
)
from podproof_lab import (
    case_file,
    cases,
    feature_gates,
    features,
    manifests,
    node_config,
    observed,
    relists,
    requirements,
    schedule,
    trace,
)
from podproof_lab.feature_cases import with_features
from podproof_lab.judge import Judge
from podproof_lab.player import Player
from podproof_lab.shape import Shape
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
        actors = "api|client|clock|container|controller|housekeeping|informer|kubelet|loop|node"
        actors += "|scheduler"
        names = set(
            re.findall(rf'"((?:{actors}|pleg|pod-gc|runtime|worker|writer)[-\w]*\.[-\w]+)"', source)
        )
        # The model completes these names with what is changed.
        stems = {name for name in names if name.endswith("-")}
        names = names - stems | {stem + what for stem in stems for what in ("image", "size")}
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
        self.assertEqual(len(kept), 28)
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
            ({"podproofCase": 3}, "newer"),
            ({"featureGates": ["Gate"]}, "featureGates", "GATE=true"),
            ({"events": [{"at": 1, "action": "resize", "kind": "x"}]}, "events[0]", "deferred"),
            ({"events": [{"at": 1, "action": "change-image", "value": 3}]}, "0, 1 or 2"),
            ({"events": [{"at": 1, "action": "fail-hook", "kind": "preStop"}]}, "no preStop"),
            ({"events": [{"at": 1, "action": "add-ephemeral"}]}, "not ephemeral"),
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


class FeatureCases(Case):
    def test_seeds_up_to_1_34_keep_their_cases(self):
        self.assertEqual(features.usable(PROGRAM, ["--kubelet", "1.34.3"], 34, None), [])
        batches = [cases.random_batch(3, n, 25, m) for m in (17, 25, 34) for n in range(14)]
        drawn = [case.to_json() for batch in batches for case in with_features(batch, 3, 0, [])]
        digest = hashlib.sha256(json.dumps(drawn).encode()).hexdigest()
        self.assertEqual(digest[:16], "697d180440c5c145")

    def test_a_release_gets_only_what_it_has(self):
        def lacks(*release):
            usable = features.usable(PROGRAM, ["--kubelet", *release], 35, None)
            return features.FEATURES.keys() - usable

        self.assertEqual(lacks("1.37.2"), set())
        self.assertEqual(lacks("1.35.0"), {"restart-all"})
        self.assertEqual(lacks("1.34.3"), {"restart-all", "own-policy"})
        gate = "--feature-gates=ContainerRestartRules=true"
        self.assertEqual(lacks("1.34.3", gate), {"restart-all"})

    def test_every_action_is_drawn_and_every_case_survives_its_file(self):
        drawn = with_features(cases.random_batch(7, 0, 200, 37), 7, 0, list(features.FEATURES))
        actions = {event.action for case in drawn for event in case.events}
        self.assertLessEqual(cases.FEATURE_ACTIONS.keys(), actions)
        self.assertEqual({case.to_json()["podproofCase"] for case in drawn}, {1, 2})
        path = self.folder / "case.json"
        for case in drawn:
            for each in (case, *cases.simpler(case)):
                path.write_text(json.dumps(each.to_json()))
                self.assertEqual(case_file.read(path), each)
                self.assertTrue(each is case or each.size() < case.size())

    def test_a_case_that_would_end_the_kubelet_is_refused(self):
        events = [{"at": 3, "action": "resize", "kind": "failing"}, {"at": 5, "action": "exit"}]
        path = self.folder / "case.json"
        path.write_text(json.dumps({"podproofCase": 2, "pod": pod_of("Always"), "events": events}))
        self.refused([LAB, "fuzz", "--case", path], "case.json: events", "panics")

    def test_a_case_remembers_its_gates(self):
        case = dataclasses.replace(cases.random_batch(1, 0, 1, 28)[0], feature_gates=("A=true",))
        (self.folder / "case.json").write_text(json.dumps(case.to_json()))
        self.assertEqual(case_file.read(self.folder / "case.json"), case)

    def test_the_model_gets_only_the_gates_that_it_knows(self):
        gates = feature_gates.merged("Mine=1, SidecarContainers=false", "SidecarContainers=T")
        self.assertEqual(gates, ["Mine=true", "SidecarContainers=true"])
        self.assertEqual(feature_gates.modelled(PROGRAM, gates), gates[1:])


class FeatureSchedules(Case):
    def moves(self, *steps, kubelet="1.35.0", **container):
        """Of made-up steps, each an action or one with the values that it sets."""
        made, state = [], {}
        for number, step in enumerate(steps, 1):
            action, values = (step, {}) if isinstance(step, str) else step
            before, state = dict.fromkeys(values, "0") | state, state | values
            actor = "pod worker" if action.startswith("worker.") else "client"
            made.append(trace.Step(number, action, "app", actor, "", before, state))
        for step in made:
            step.before = dict.fromkeys(state, "0") | step.before
        shape = Shape.read(pod_of("Always", container))
        entries = schedule.derive(
            trace.Trace({}, "", "", False, {"kubelet": kubelet}, shape, made, None)
        )
        return [entry.cannot_force or ", ".join(map(str, entry.moves)) for entry in entries]

    def test_a_violation_of_each_feature_can_be_forced_and_seen(self):
        for name, (pod, faults) in FEATURE_BUGS.items():
            with self.subTest(name):
                plan = self.plan(trace_of(self.folder, pod, name, faults))
                self.assertTrue(plan["observable"])
                self.assertNotIn("cannotForce", str(plan))

    def test_the_order_in_which_sidecars_stop_cannot_be_observed(self):
        pod = pod_of("Always", {"name": "proxy", "role": "sidecar"}, {})
        path = trace_of(self.folder, pod, "sidecars-stop-last", "delete,grace-expiry")
        self.assertFalse(self.plan(path)["observable"])

    def test_the_binaries_get_the_traces_gates_and_the_options(self):
        gate = "RestartAllContainersOnContainerExits=false"
        bounds = ["generation-truthful", "node-deleted,image-change", "--feature-gates", gate]
        words = ["reproduce", trace_of(self.folder, TRACKED, *bounds), "--plan"]
        plan = report(LAB, *words, "--feature-gates", "Mine=true")
        self.assertEqual(plan["featureGates"], ["Mine=true", gate])

    def test_the_eviction_api_is_called_unless_a_step_comes_between_its_writes(self):
        self.assertEqual(self.moves("client.evict", "api.delete-evicted"), ["evict", ""])
        split = self.moves("client.evict", "informer.update", "api.delete-evicted")
        self.assertEqual(split, ["mark-evicted", "deliver", "delete"])

    def test_a_container_that_starts_too_late_is_created_before_the_sandbox_stops(self):
        self.assertEqual(
            self.moves("runtime.stop-sandbox", "worker.start-too-late"),
            ["allow CreateContainer app, kill-sandbox", "allow StartContainer app"],
        )

    def test_a_size_is_chosen_for_what_the_kubelet_is_to_decide(self):
        grow = ("client.change-size", {"api.spec.containers[app].size": "1"})
        back = ("client.restore-size", {"api.spec.containers[app].size": "0"})
        defer = ("kubelet.defer-resize", {"kubelet.resize.pending": "Deferred"})
        self.assertEqual(
            self.moves(grow, "kubelet.refuse-resize", back),
            ["resize app 1 infeasible", "pause", "take-back-resize app"],
        )
        self.assertEqual(
            self.moves(grow, defer, "kubelet.accept-resize"),
            ["crowd-node, resize-for-later app 1", "pause", "make-room"],
        )
        refused = self.moves(grow, "kubelet.refuse-resize", kubelet="1.36.0")
        self.assertIn("API server refuses", refused[1])
        accepted = self.moves(grow, "kubelet.accept-resize", "worker.resize")
        self.assertEqual(accepted[0], "resize app 1 failing")
        self.assertIn("no cgroups", accepted[2])
        self.assertIn("no cgroups", self.moves(grow, resizePolicy="RestartContainer")[0])
        self.assertIn("no cgroups", self.moves("container.oom-killed")[0])


class Observations(Case):
    def shown(self, name, *story):
        """Whether the runtime's actions alone violate the property."""
        pod, faults = FEATURE_BUGS[name]
        path = trace_of(self.folder, pod, name, faults)
        common = {"time": "", "source": "runtime", "container": "app", "id": "1"}
        actions = [common | {"action": "container-" + kind} | more for kind, more in story]
        created = {
            "metadata": {"name": "pod", "uid": "u", "resourceVersion": "1"},
            "spec": {"nodeName": "n", "restartPolicy": "Never", "containers": [{"name": "app"}]},
            "status": {"phase": "Pending"},
        }
        line = json.dumps(
            {"type": "ADDED", "object": {"apiVersion": "v1", "kind": "Pod"} | created}
        )
        arrival = {"time": "", "source": "watch", "action": "received", "line": 1}
        judge = Judge(PROGRAM, trace.read(PROGRAM, path), path)
        return judge.shown("pod", [line], [arrival, *actions]) is not None

    def test_a_hook_is_cut_only_if_the_stop_comes_before_its_end(self):
        hook = {"hook": "preStop", "exitCode": 1}
        begin = [("create", {}), ("start", {}), ("hook-begin", hook)]
        end = [("stop", {}), ("exit", {"exitCode": 0})]
        self.assertTrue(self.shown("pre-stop-completes", *begin, *end))
        self.assertFalse(self.shown("pre-stop-completes", *begin, ("hook-end", hook), *end))

    def test_a_new_run_breaks_a_policy_only_while_the_exit_is_recorded(self):
        run = [("create", {}), ("start", {}), ("exit", {"exitCode": 1})]
        again = ("create", {"id": "2"})
        self.assertTrue(self.shown("own-policy-stops", *run, again))
        self.assertFalse(self.shown("own-policy-stops", *run, ("remove", {}), again))

    def test_a_container_is_not_owed_a_run_that_it_has_got(self):
        run = [("create", {}), ("start", {}), ("exit", {"exitCode": 1})]
        self.assertTrue(self.shown("own-policy-restarts", *run))
        self.assertFalse(self.shown("own-policy-restarts", *run, ("create", {"id": "2"})))


class Parts(Case):
    def test_rules_make_no_sidecar_and_restart_all_comes_first(self):
        rules = {"role": "init", "restartOn": ["retryable"], "restartAllOn": ["restartsAll"]}
        shape = Shape.read(pod_of("Always", rules))
        spec = manifests.container_spec("ns", "pod", shape, shape.containers[0])
        self.assertEqual(spec["restartPolicy"], "OnFailure")
        named = [(r["action"], r["exitCodes"]["values"]) for r in spec["restartPolicyRules"]]
        self.assertEqual(named, [("RestartAllContainers", [88]), ("Restart", [42])])

    def test_cgroup_v1_is_allowed_only_where_the_kubelet_has_the_setting(self):
        self.assertNotIn("failCgroupV1", node_config.kubelet_settings(30))
        self.assertIs(node_config.kubelet_settings(35)["failCgroupV1"], False)

    def test_statistics_are_no_relist(self):
        old, new, empty = relists.Relists(35), relists.Relists(36), relists.EMPTY_FILTER
        self.assertEqual([old.is_relist(b""), old.is_relist(empty)], [True, False])
        new.note_containers_listed(empty)
        self.assertEqual([new.is_relist(empty), new.is_relist(empty)], [False, True])

    def test_the_hunt_reads_the_rows_of_the_defects(self):
        page = (
            "| Fix | Of |\n|---|---|\n| `x` | `y` |\n\n| Property | Faults | In |\n|---|---|---|\n"
            "| `a`, an assumption | `f,g` | 21 | `fix` |\n| `b` | `none` | `hooks` | 3 |\n"
        )
        self.assertEqual(hunt.rows(page), [("a", "f,g", ""), ("b", "none", "hooks")])
        self.assertGreater(len(hunt.rows((ROOT / "docs/defects.md").read_text())), 10)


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
        self.refused([LAB, "fuzz", "--features", "hook"], "'hook'", "post-start")
        self.refused([LAB, "record", "reboot", "--feature-gates", "A=maybe"], "A=maybe")
        self.refused([LAB, "fuzz", "--kubelet", "1.x"], "unknown release")

    def test_version(self):
        self.assertEqual(
            run(LAB, "--version").stdout.split()[1], run(PROGRAM, "--version").stdout.split()[-1]
        )
