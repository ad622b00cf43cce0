import json

from harness import Case

QUICK = "--restarts 0 --max-faults 1"


def job(container=None, spec=None, **fields):
    pod = {"restartPolicy": "Never", "containers": [{"name": "app"} | (container or {})]}
    template = {"spec": pod | (spec or {})}
    return json.dumps(
        {"kind": "Job", "metadata": {"name": "j"}, "spec": fields | {"template": template}}
    )


class Outlook(Case):
    def run_of(self, manifest, options):
        words = f"check - --kubelet 1.37 {QUICK} {options}"
        return self.report((0, 1), words, stdin=manifest)["runs"][0]

    def test_it_comes_first_and_the_steps_on_request(self):
        words = f"check - --kubelet 1.37 {QUICK} --faults eviction --no-diagnosis"
        text = self.call(1, words, stdin=job()).stdout
        self.assertTrue(text.startswith("What can happen to Job/j on kubelet 1.37.0"))
        self.assertIn("a bug: terminal-phase-immutable", text)
        self.assertNotIn("API shows:", text)
        self.assertIn("API shows:", self.call(1, f"{words} --steps", stdin=job()).stdout)

    def test_reference_is_said_to_be_no_release(self):
        words = f"check - {QUICK} --faults none --property can-run"
        self.assertIn("no real release", self.call(0, words, stdin=job()).stdout)
        self.assertNotIn("no real", self.call(0, f"{words} --kubelet 1.37", stdin=job()).stdout)

    def test_the_commonest_cause_and_a_change_are_found_by_search(self):
        run = self.run_of(
            job({"lifecycle": {"postStart": {"exec": {}}}}),
            "--faults node-deleted,delete --time 600",
        )
        by_name = {each["property"]: each for each in run["outlook"]}
        self.assertEqual(by_name["phase-only-advances"]["faults"], [])
        self.assertEqual(
            by_name["failed-hook-fails-pod"]["remedies"], ["without the postStart hook of 'app'"]
        )
        self.assertEqual(by_name["phase-only-advances"]["remedies"], [])
        self.assertEqual(run["outlook"][-1]["faults"], ["node-deleted"])

    def cautions(self, manifest, faults="none"):
        return " ".join(self.run_of(manifest, f"--faults {faults} --no-diagnosis")["cautions"])

    def test_a_sleep_that_outlasts_the_grace_period(self):
        def hooked(hook, grace=None):
            return job({"lifecycle": {"preStop": hook}}, {"terminationGracePeriodSeconds": grace})

        shell = {"exec": {"command": ["sh", "-c", "drain; sleep 1m&&stop"]}}
        self.assertIn("60 s, outlasts the grace period of 30 s", self.cautions(hooked(shell)))
        self.assertEqual(self.cautions(hooked(shell, 61)), "")
        self.assertIn("takes all of", self.cautions(hooked({"sleep": {"seconds": 5}}, 5)))

    def test_what_a_failure_policy_does_with_an_invented_137(self):
        ignore = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
        fail = {"action": "FailJob", "onExitCodes": {"operator": "NotIn", "values": [42]}}
        said = self.cautions(job(podFailurePolicy={"rules": [ignore, fail]}), "delete")
        self.assertIn("rule 2 fails the whole Job. If the pod has DisruptionTarget, rule 1", said)
        fail["onExitCodes"]["operator"] = "In"
        self.assertIn(
            "no rule matches", self.cautions(job(podFailurePolicy={"rules": [fail]}), "delete")
        )
