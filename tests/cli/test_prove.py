import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import SCENARIO, Case, verdicts

INIT = SCENARIO.replace("[{name: app}]", "[{name: setup, role: init}, {name: app}]")
ALWAYS = SCENARIO.replace("Never", "Always")
REDIRECTED = ALWAYS.replace("{name: app}", "{name: app, liveness: [ok, redirectToOtherHost]}")
# A guarantee, a pod, and fixes without which it is not proved.
NEEDS = [
    ("terminal-phase-immutable", SCENARIO, "mergeKeepsTerminal"),
    ("terminal-phase-immutable", SCENARIO, "patchCarriesVersion"),
    ("no-false-success", SCENARIO, "terminateNeverZero"),
    ("no-false-success", SCENARIO, "createdIsWaiting"),
    ("succeeded-means-all-exited-zero", ALWAYS, "successNeedsRecord"),
    ("terminal-implies-stopped", SCENARIO, "holdJudgedAtSnapshot"),
    ("terminal-implies-stopped", SCENARIO, "delayTerminalPhase"),
    ("terminal-not-ready", SCENARIO, "terminalNotReady"),
    ("status-belongs-to-uid", SCENARIO, "patchCarriesUID patchCarriesVersion"),
    ("terminal-before-removal", SCENARIO, "terminalBeforeDelete"),
    ("stopped-before-removal", INIT.replace("Never", "OnFailure"), "finishedStaysFinished"),
    ("pending-only-after-loss", ALWAYS, "admittedOnce"),
    ("terminated-stays-terminated", SCENARIO, "apiTransitionCheck"),
    ("app-waits-for-init", INIT, "terminateRespectsInit"),
    ("healthy-not-restarted", REDIRECTED, "localRedirectsOnly"),
]


def answers(path):
    command = ["cvc5", "--incremental", "--bitblast=eager", path]
    lines = subprocess.check_output(command, text=True).splitlines()
    return {line for line in lines if not line.startswith('"')}


class SlowProofs(Case):
    def test_every_safety_guarantee_is_proved_and_cvc5_agrees(self):
        report = self.report(0, "prove --out proofs")
        self.assertEqual(verdicts(report), {"proved"})
        self.assertEqual(len(report["results"]), 18)
        self.assertEqual([name for pod in report["pods"] for name in pod["failedLemmas"]], [])
        certificates = sorted((self.folder / "proofs").iterdir())
        self.assertEqual(len(certificates), len(report["pods"]))
        with ThreadPoolExecutor(2) as pool:
            self.assertEqual(set().union(*pool.map(answers, certificates)), {"unsat"})


class SlowFailedProofs(Case):
    def test_a_proof_fails_without_a_fix_that_it_needs(self):
        for guarantee, scenario, fixes in NEEDS:
            with self.subTest(guarantee=guarantee, fixes=fixes):
                self.write("pod.yaml", scenario)
                off = " ".join(f"--set {fix}=off" for fix in fixes.split())
                words = f"prove pod.yaml --property {guarantee} {off}"
                [result] = self.report((1, 3), words)["results"]
                self.assertNotEqual(result["verdict"], "proved")
                self.assertIn("action", result["failure"])


class Prove(Case):
    def test_a_failure_shows_the_lemma_the_action_and_the_states(self):
        self.write("pod.yaml", SCENARIO)
        words = "prove pod.yaml --property terminal-phase-immutable --set mergeKeepsTerminal=off"
        text = self.call(1, words).stdout
        for expected in (
            "lemma:  patch-keeps-terminal-phase",
            "action: writer.get",
            "get -> patch",
        ):
            self.assertIn(expected, text)
        self.assertIn("A random run breaks the property", text)

    def test_a_certificate_without_its_lemma_is_refused(self):
        self.write("pod.yaml", SCENARIO)
        self.call(0, "prove pod.yaml --property terminal-phase-immutable --out .")
        path = self.folder / "proof-01.smt2"
        self.assertEqual(answers(path), {"unsat"})
        lines = path.read_text().splitlines()
        path.write_text("\n".join(line for line in lines if "; patch-keeps" not in line))
        self.assertIn("sat", answers(path))

    def test_before_its_fix_a_pod_of_some_size_is_terminal_and_ready(self):
        words = "prove --property phase-rules-terminal-not-ready --kubelet"
        self.assertEqual(verdicts(self.report(0, words, "1.25")), {"proved"})
        self.assertEqual(verdicts(self.report(3, words, "1.21")), {"inconclusive"})

    def test_a_proof_that_is_cut_off_proves_nothing(self):
        report = self.report(3, "prove --property no-false-success --time 0.001")
        self.assertEqual((verdicts(report), report["stoppedBy"]), ({"inconclusive"}, "time"))

    def test_liveness_is_refused(self):
        self.refused("prove --property ready-converges", "ready-converges", "no-false-success")


class RandomRuns(Case):
    def test_they_find_a_violation_that_replays(self):
        words = "check --engine random --scenario false-success --kubelet 1.17.2 --no-diagnosis"
        trace = self.report(1, f"{words} --out traces")["results"][0]["trace"]
        self.assertTrue(self.report(1, "replay", trace)["reproduced"])

    def test_they_never_show_that_a_property_holds(self):
        report = self.report(3, "check --engine random --scenario false-success --runs 500")
        self.assertEqual(verdicts(report), {"inconclusive"})
        self.refused("check --seed 3", "--seed", "random")
