import json
import re
import shlex

from harness import SCENARIO, Case

EVICTED = "check --scenario evicted-then-succeeded --kubelet 1.37.2"


class Filing(Case):
    def test_a_report_has_what_an_issue_needs_and_its_command_works(self):
        result = self.report(1, f"{EVICTED} --markdown bug.md")["results"][0]
        text = (self.folder / "bug.md").read_text()
        for part in (
            "## `terminal-phase-immutable` is violated on kubelet 1.37.2",
            "the phase never changes",
            "`pkg/kubelet/status/status_manager.go:syncPod`",
            f"Step {result['steps']} breaks the property.",
            "- Race: the ",
            "- Fix: ",
        ):
            self.assertIn(part, text)
        self.assertRegex(text, r"- Violated on .*1\.37\.x")
        self.assertNotIn("Holds on", text)

        command = shlex.split(re.search("^podproof (check .*)", text, re.MULTILINE)[1])
        again = self.report(1, "", *command, "--no-diagnosis")["results"][0]
        self.assertEqual(again["path"], result["path"])

    def test_the_manifest_is_of_the_same_pod(self):
        for scenario in ("never-in-always", "k8s-116032", "stuck-unready"):
            release = "1.16.4" if scenario == "stuck-unready" else "1.37.2"
            words = f"check --scenario {scenario} --kubelet {release} --no-diagnosis --time 5"
            result = self.report(1, f"{words} --markdown bug.md")["results"][0]
            text = (self.folder / "bug.md").read_text()
            self.write("pod.yaml", re.search("```yaml(.*?)```", text, re.DOTALL)[1])
            words = "check pod.yaml --faults none --restarts 0 --property phase-never-unknown"
            pod = self.report(0, words)["results"][0]["pod"]
            exits = r", (runs until stopped|never [^,)]*)|\b(runs until stopped|never [^,)]*), "
            plain = re.sub(
                r" \((runs until stopped|never [^,)]*)\)", "", re.sub(exits, "", result["pod"])
            )
            self.assertEqual(pod, plain)

    def test_the_race_is_between_two_actors(self):
        result = self.report(1, EVICTED)["results"][0]
        race = result["diagnosis"]["race"]
        first, second = (result["path"][race[key] - 1] for key in ("first", "second"))
        self.assertLess(race["first"], race["second"])
        self.assertEqual({first["actor"], second["actor"]}, {"pod worker", "status writer"})

    def test_names_stay_text(self):
        name = "<b>@all [x](y) #1 `z`"
        self.write("s.yaml", SCENARIO.replace("name: app", "name: " + json.dumps(name)))
        self.call(
            1, "check --scenario s.yaml --kubelet 1.37 --no-diagnosis --time 3 --markdown b.md"
        )
        prose = re.sub("```.*?```", "", (self.folder / "b.md").read_text(), flags=re.DOTALL)
        self.assertIn("&#60;b&#62;&#64;all", prose)
        self.assertNotRegex(prose, r"<b>|@all|\[x\]| #1|`z`")

    def test_without_a_violation_and_over_an_input(self):
        self.call(0, "check --scenario evicted-then-succeeded --markdown bug.md")
        self.assertIn("no violation", (self.folder / "bug.md").read_text())
        self.write("s.yaml", SCENARIO)
        self.refused("check --scenario s.yaml --markdown s.yaml", "nothing was written")
