import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

from harness import POD, PROGRAM, SCENARIO, Case, verdicts

ENDLESS = "check --scenario wide-pods --faults all --max-faults 9 --restarts 9"


class Verdicts(Case):
    def test_a_violation_has_steps_and_a_trace(self):
        report = self.report(1, "check --scenario stale-terminate --kubelet v1.5.3-gke.1 --out o")
        self.assertEqual(report["kubelet"], "1.5.3")
        self.assertGreater(report["transitions"], report["states"])
        [result] = report["results"]
        self.assertEqual(result["scenario"], "stale-terminate")
        self.assertEqual(result["property"], "terminal-phase-immutable")
        self.assertEqual(result["verdict"], "violated")
        states = json.loads((self.folder / result["trace"]).read_text())["states"]
        self.assertEqual(len(states), result["steps"] + 1)

    def test_the_text_has_numbered_steps_with_their_source(self):
        text = self.call(1, "check --scenario stale-terminate --kubelet 1.5.3").stdout
        self.assertRegex(text, r" 1\. sync loop .*\[model/[\w/]+\.cpp:\d+\]")
        self.assertIn("API shows:", text)
        self.assertIn("in truth:", text)

    def test_a_step_names_the_go_function_of_its_release(self):
        words = "check --scenario evicted-then-succeeded --no-diagnosis --kubelet 1.34.3"
        [result] = self.report(1, words, "--html", "page.html")["results"]
        named = {step["actor"]: step["upstream"] for step in result["path"]}
        self.assertIsNone(named["container"])
        self.assertRegex(named["status writer"], r"^pkg/kubelet/status/status_manager\.go:\w+$")
        self.assertRegex(self.call(1, words).stdout, "upstream: +" + named["status writer"])
        self.assertIn(named["status writer"], (self.folder / "page.html").read_text())

    def test_a_switch_turned_back_restores_the_bug(self):
        words = "check --scenario stale-terminate --kubelet 1.34.3"
        self.assertEqual(verdicts(self.report(0, words)), {"holds"})
        self.call(1, words, "--set", "terminateUsesCache=off")

    def test_an_assumption_fails_the_run_only_if_it_is_named(self):
        words = "check --scenario pending-on-reboot"
        self.assertEqual(verdicts(self.report(0, words)), {"violated"})
        self.call(1, words, "--property", "no-return-to-pending")

    def test_a_depth_gives_bounded_on_either_engine(self):
        for engine in ("explicit", "z3"):
            report = self.report(0, f"check --scenario stale-terminate --depth 5 --engine {engine}")
            self.assertEqual(verdicts(report), {"bounded"})
            self.assertEqual(report["results"][0]["depth"], 5)

    def test_z3_does_not_decide_liveness(self):
        report = self.report(3, "check --scenario stuck-unready --kubelet 1.16.4 --engine z3")
        self.assertEqual(verdicts(report), {"inconclusive"})

    def test_the_threads_do_not_change_the_output(self):
        words = "check --scenario false-success --kubelet 1.17.2 --threads"
        self.assertEqual(self.call(1, words, "1").stdout, self.call(1, words, "5").stdout)

    def test_verify_fails_on_a_wrong_expectation(self):
        self.assertEqual(self.report(0, "verify", self.write("s.yaml", SCENARIO))["passed"], 2)
        wrong = self.write("wrong.yaml", SCENARIO.replace("violated", "holds"))
        self.assertEqual(self.report(1, "verify", wrong)["failed"], 1)

    def test_every_list(self):
        for topic in ("scenarios", "properties", "switches", "releases", "faults", "reductions"):
            names = [entry["name"] for entry in self.report(0, f"list {topic}")[topic]]
            self.assertGreater(len(names), 5)
            self.assertIn(names[-1], self.call(0, f"list {topic}").stdout)


class BadInput(Case):
    def test_an_unknown_name_gets_the_place_and_the_choices(self):
        for option, value, choice in [
            ("--kubelet", "2.0", "reference"),
            ("--kubelet", "1.4", "1.5"),
            ("--control-plane", "newest", "reference"),
            ("--property", "terminal", "terminal-phase-immutable"),
            ("--set", "nothing=on", "terminateUsesCache"),
            ("--set", "sidecars=maybe", "off"),
            ("--scenario", "stale", "stale-terminate"),
            ("--faults", "meteor", "reboot"),
            ("--faults", "delete=many", "unlimited"),
            ("--engine", "spin", "z3"),
            ("--without-reduction", "symmetry", "dirty-bit"),
            ("--threads", "0", "256"),
            ("--time", "nan", "number"),
            ("--memory", "1G", "whole number"),
            ("--depth", "x", "whole number"),
        ]:
            with self.subTest(option=option, value=value):
                self.refused(f"check {option} {value}", option, choice)
        self.refused("chekc", "chekc", "check")
        self.refused("check --fast", "--fast", "--help")
        self.refused("list things", "scenarios")
        self.refused("graph --format gif", "--format", "svg")
        self.refused("difftest --suite none", "--suite", "two-pods")
        self.refused("check --junit no/such/folder.xml", "no/such/folder.xml")

    def test_a_budget_is_read_as_any_whole_number(self):
        for text, count in (("1.0", 1), ("010", 10)):
            path = self.write("s.yaml", SCENARIO + f"maxFaults: {text}\n")
            report = self.report((0, 1, 3), f"check {path} --depth 1 --no-diagnosis")
            self.assertEqual(report["runs"][0]["bounds"]["maxFaults"], count)
        self.refused("check " + self.write("s.yaml", SCENARIO + "maxFaults: 1.5\n"), "unlimited")

    def test_a_broken_scenario(self):
        for old, new, *expected in [
            ("eviction", "meteor", "s.yaml:4", "reboot"),
            ("faults", "fault", "s.yaml:4", "maxFaults"),
            ("Never", "Sometimes", "s.yaml:3", "OnFailure"),
            ("{name: app}", "{name: app, role: init}", "s.yaml:3", "no app container"),
            ("terminal-phase-immutable", "x", "s.yaml:5", "no-false-success"),
            ("1.34.3", "9.9", "s.yaml:6", "reference"),
            ("Scenario: 1", "Scenario: 2", "s.yaml:1", "version 1"),
        ]:
            with self.subTest(new=new):
                self.refused("check " + self.write("s.yaml", SCENARIO.replace(old, new)), *expected)


class Limits(Case):
    def test_time_and_memory_leave_it_inconclusive(self):
        for limit, name in (("--time 0.2", "time"), ("--memory 4", "memory")):
            report = self.report(3, f"{ENDLESS} {limit}")
            self.assertNotIn("holds", verdicts(report))
            self.assertNotIn("bounded", verdicts(report))
            self.assertEqual(report["runs"][0]["stoppedBy"], name)

    def test_no_other_command_succeeds_when_it_is_cut_off(self):
        self.assertEqual(self.call(3, "graph --time 0.001").stdout, "")
        self.assertEqual(self.report(3, "difftest --time 0.001 --suite init")["stoppedBy"], "time")
        self.assertEqual(self.report(3, "verify two-faults --time 0.001")["passed"], 0)

    def test_a_terminal_shows_progress_and_an_interrupt_gets_a_report(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [PROGRAM, *ENDLESS.split(), "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
            shown = os.read(screen, 200)
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate()[0])
        self.assertRegex(shown.decode(), r"wide-pods: \d+ s")
        self.assertEqual(process.returncode, 3)
        self.assertEqual(verdicts(report), {"inconclusive"})
        self.assertEqual(report["runs"][0]["stoppedBy"], "interrupt")

    def test_a_pipe_gets_no_progress(self):
        self.assertEqual(self.call(3, f"{ENDLESS} --time 0.5").stderr, "")


class Traces(Case):
    def test_replay_repeats_what_check_found(self):
        for scenario, kubelet in (("false-success", "1.17.2"), ("stuck-unready", "1.16.4")):
            found = self.report(1, f"check --scenario {scenario} --kubelet {kubelet} --out o")
            for result in found["results"]:
                replayed = self.report(1, "replay", result["trace"])
                self.assertTrue(replayed["reproduced"])
                self.assertEqual(replayed["path"], result["path"])
                self.assertEqual(replayed.get("loop"), result.get("loop"))
                fixed = self.report(0, "replay --kubelet reference", result["trace"])
                self.assertFalse(fixed["reproduced"])

    def test_a_trace_that_was_changed_is_refused(self):
        text = (self.folder / self.trace("evicted-then-succeeded", "1.34.3")).read_text()
        for change, *expected in [
            (lambda t: t["states"][1].update({"api.status.phase": "Failed"}), "step 1", "Pending"),
            (lambda t: t["states"][2]["#meta"].update(action="dance"), "step 2", "valid choices"),
            (lambda t: t["states"].pop(), "do not break"),
            (lambda t: t["states"].pop(1), "step 1"),
            (lambda t: t["states"].clear(), "initial state"),
            (lambda t: t["states"][3].pop("api.status.phase"), "states[3]", "missing"),
            (lambda t: t.update(loop=99), "loop"),
            (lambda t: t["#meta"]["podproof"].update(version=2), "version 1"),
            (lambda t: t["#meta"]["podproof"].update(property="x"), "no-false-success"),
            (lambda t: t["#meta"]["podproof"]["config"].update(kubelet="3"), "reference"),
            (lambda t: t.pop("#meta"), "not a podproof trace"),
        ]:
            with self.subTest(expected=expected):
                trace = json.loads(text)
                change(trace)
                self.refused(
                    "replay " + self.write("t.json", json.dumps(trace)), "t.json", *expected
                )
        self.refused("replay " + self.write("t.json", text[:5000]), "t.json:", "not valid")
        self.refused("difftest --trace t.json", "t.json:", "not valid")
        self.refused("replay absent.json", "absent.json")


class HostileNames(Case):
    NAME = '../<a b="c">&]]>{}%s\x1b[31m\x00\uffff\U0001f600'

    def test_they_stay_text_in_every_output(self):
        quoted = json.dumps(self.NAME)
        pod = self.write(
            "p.yaml",
            POD.replace("web", quoted)
            .replace("name: app", f"name: {quoted}")
            .replace("\\ud83d\\ude00", "\U0001f600"),
        )
        words = f"check {pod} --kubelet 1.34.3 --faults eviction --out o --junit j.xml"
        words += " --property terminal-phase-immutable"
        self.assertNotRegex(self.call(1, words).stdout, "[\x00\x1b]")
        [case] = ElementTree.parse(self.folder / "j.xml").iter("testcase")
        self.assertIn('<a b="c">&]]>{}%s', case.get("classname"))
        self.assertIn('<a b="c">&]]>{}%s', case.find("failure").text)

        [result] = self.report(1, words)["results"]
        self.assertEqual(result["scenario"], "Pod/" + self.NAME)
        self.assertEqual((self.folder / result["trace"]).resolve().parent.name, "o")
        self.assertNotRegex(self.call(1, "replay", result["trace"]).stdout, "[\x00\x1b]")
        self.assertNotRegex(self.call(0, "difftest --trace", result["trace"]).stdout, "[\x00\x1b]")
        drawing = self.call(0, f"graph {pod} --faults none --detail full --format svg").stdout
        self.assertIn('<a b="c">&]]>{}%s', "".join(ElementTree.fromstring(drawing).itertext()))
