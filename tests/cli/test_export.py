"""SPIN, Rumur and cvc5 on exported scenarios must count and judge as we do."""

import re
import subprocess

from harness import SCENARIO, THOROUGH, Case

ODD_NAMES = SCENARIO.replace("mine", '"*/ \\\\"').replace(
    "[{name: app}]", '[{name: "a-b", role: init}, {name: "a_b"}]'
)


class Peers(Case):
    def shell(self, command):
        run = subprocess.run(
            command, shell=True, cwd=self.folder, capture_output=True, text=True, check=False
        )
        return run.stdout + run.stderr

    def ours(self, options):
        # With a depth, there is one search, of the system that is exported.
        reductions = "--depth 1000" if "--reduce" in options else "--no-reduce"
        words = f"check {options.replace('--reduce', '')} {reductions} --no-diagnosis"
        report = self.report((0, 1), words)
        reached = {
            "goal_" + result["property"].replace("-", "_")
            for result in report["results"]
            if "steps" in result
        }
        return report["states"], reached

    def export(self, name, language, options):
        self.write(name, self.call(0, f"export --format {language} {options}").stdout)

    def spin(self, define="", flags=""):
        build = f"spin {define} -o2 -a m.pml && cc -w -DNOREDUCE -DVECTORSZ=256 -o pan pan.c"
        output = self.shell(f"{build} && ./pan -n -w20 -m100000 {flags}")
        self.assertNotIn("max search depth too small", output)
        self.assertIn("states, stored", output)
        return output

    def test_spin_has_the_same_states_and_verdicts(self):
        self.write("odd.yaml", ODD_NAMES)
        for options in (
            "--scenario stale-terminate --faults none",
            "--scenario stale-terminate --kubelet 1.5.3 --reduce",
            "--scenario evicted-then-succeeded --kubelet 1.34.3 --reduce",
            "--scenario pending-on-reboot --kubelet 1.13 --restarts 0",
            "--scenario odd.yaml --reduce",
        ):
            with self.subTest(options=options):
                options += " --property guarantees,no-return-to-pending,can-run"
                self.export("m.pml", "promela", options)
                output = self.spin(flags="-c0")
                states = int(re.search(r"(\d+) states, stored", output)[1])
                reached = set(re.findall(r"assertion violated.*?(goal_\w+)", output))
                expected_states, expected = self.ours(options)
                self.assertEqual(states, expected_states)
                liveness = re.findall(r"#ifdef (goal_\w+)", (self.folder / "m.pml").read_text())
                self.assertEqual(reached, expected - set(liveness))

    def test_spin_finds_the_same_fair_cycles(self):
        for scenario, goal, kubelets in (
            ("stuck-unready", "goal_ready_converges", ("1.16.4", "1.17.2")),
            ("stuck-unavailable", "goal_available_converges", ("1.14", "1.15.4")),
        ):
            for kubelet, stuck in zip(kubelets, (True, False), strict=True):
                with self.subTest(scenario=scenario, kubelet=kubelet):
                    options = f"--scenario {scenario} --kubelet {kubelet} --reduce"
                    self.assertEqual(goal in self.ours(options)[1], stuck)
                    self.export("m.pml", "promela", options)
                    self.assertEqual("acceptance cycle (" in self.spin(f"-D{goal}", "-a"), stuck)

    def rumur(self, options):
        self.export("m.m", "murphi", options)
        generate = "rumur -q --deadlock-detection off --threads 1 --counterexample-trace off"
        return self.shell(f"{generate} -o m.c m.m && cc -w -o m m.c -lpthread -latomic && ./m")

    def test_rumur_has_the_same_states_and_verdicts(self):
        for options in (
            "--scenario stale-terminate --faults none --property guarantees",
            "--scenario pending-on-reboot --restarts 0 --property guarantees --reduce",
        )[: 1 + THOROUGH]:
            output = self.rumur(options)
            self.assertIn("No error found", output)
            states = int(re.findall(r"(\d+) states", output)[-1])
            self.assertEqual((states, set()), self.ours(options))
        # It stops at a violation, so only the verdict can be compared.
        for options in (
            "--scenario false-success --kubelet 1.17.2 --reduce",
            "--scenario evicted-then-succeeded --kubelet 1.34.3 --reduce",
        )[: 1 + THOROUGH]:
            self.assertEqual(
                set(re.findall(r"goal_\w+", self.rumur(options))), self.ours(options)[1]
            )

    def test_cvc5_finds_a_violation_at_our_depth_and_not_before(self):
        for options in (
            "--scenario false-success --kubelet 1.17.2",
            "--scenario k8s-108594 --kubelet 1.23",
        )[not THOROUGH :]:
            steps = self.report((0, 1), f"check {options} --no-diagnosis")["results"][0]["steps"]
            for depth, answer in ((steps, "sat"), (steps - 1, "unsat")):
                self.export("m.smt2", "smt2", f"{options} --reduce --depth {depth}")
                output = self.shell("cvc5 --incremental --bitblast=eager m.smt2")
                self.assertEqual(output.split()[1:], [answer])


class ExportOptions(Case):
    def test_bad_usage_names_the_choices(self):
        self.refused("export --scenario bench --format tla", "--format", "promela, murphi, smt2")
        self.refused("export --format promela", "--scenario")
        self.refused("export --scenario two-faults --format promela --pod 9", "--pod")
        self.refused("export --scenario bench --format murphi --depth 3", "--depth")

    def test_it_says_when_there_are_more_pods(self):
        run = self.call(0, "export --scenario two-faults --format murphi")
        self.assertIn("first of 4 pods", run.stderr)
