import json

from harness import Case, verdicts

CHECK = "check --scenario never-in-always --no-diagnosis --kubelet 1.35.6"
OFF = "ContainerRestartRules=false"


class FeatureGates(Case):
    def test_a_gate_changes_the_verdict(self):
        self.assertEqual(verdicts(self.report(1, CHECK)), {"violated"})
        self.assertEqual(verdicts(self.report(0, CHECK, "--feature-gates", OFF)), {"holds"})

    def test_a_trace_keeps_its_gates(self):
        gate = "ContainerRestartRules=true"
        words = "check --scenario always-in-never --no-diagnosis --kubelet 1.34.3 --out traces"
        self.call(0, words)
        trace = self.report(1, words, "--feature-gates", gate)["results"][0]["trace"]
        self.assertIn(gate, json.dumps(json.loads((self.folder / trace).read_text())["#meta"]))
        self.assertTrue(self.report(1, "replay", trace)["reproduced"])

    def test_bad_gates_are_refused(self):
        for gates, cause in (
            ("ContainerRestartRules", "ContainerRestartRules"),
            ("ContainerRestartRules=maybe", "maybe"),
            ("ContainerRestartRule=false", "ContainerRestartRule"),
            ("SidecarContainers=false", "locked"),
        ):
            with self.subTest(gates):
                self.refused(f"{CHECK} --feature-gates {gates}", "--feature-gates", cause)
