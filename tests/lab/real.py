"""The lab on real kubelets. It needs root, and what `./dev lab` installs."""

import concurrent.futures
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from common import (
    BUGS,
    FEATURE_BUGS,
    KUBERNETES,
    LAB,
    PROGRAM,
    ROOT,
    UPSTREAM,
    released,
    report,
    reproduce,
    run,
    trace_of,
    traces,
)
from podproof_lab.support import poll

# The newest that `./dev lab` installs.
NEWEST = "1.34.3"


def host_state():
    sysctls = [
        "vm/overcommit_memory",
        "vm/panic_on_oom",
        "kernel/panic",
        "kernel/keys/root_maxkeys",
    ]
    paths = [Path("/proc/self/mountinfo"), *(Path("/proc/sys", name) for name in sysctls)]
    cgroups = sorted(folder for folder, _, _ in os.walk("/sys/fs/cgroup") if "kube" in folder)
    return [p.read_text() for p in paths if p.exists()], cgroups, os.listdir("/sys/class/net")


def processes():
    """The parent and the name of each live process."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, _, rest = path.read_text().partition("(")[2].rpartition(")")
        except OSError:
            continue
        if rest.split()[0] != "Z":
            found[int(path.parent.name)] = int(rest.split()[1]), name
    return found


def descendants(pid):
    table, family = processes(), {pid: ""}
    while more := {p: name for p, (up, name) in table.items() if up in family and p not in family}:
        family |= more
    return family


def side_by_side(function, items):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        return dict(zip(items, pool.map(function, items), strict=True))


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def hits(self, runs, *options):
        """By bug and by the release that it is played on."""

        def play(pair):
            bug, release = pair
            trace = traces(self.folder / bug / release, bug, BUGS[bug])[0]
            result = reproduce(trace, release, trace.parent, *options)
            self.assertEqual(result["status"], 1 if result["hits"] else 0)
            self.assertTrue(all(Path(each["recording"]).exists() for each in result["tries"]))
            print(f"{bug} on {release}: {result['hits']} of {len(result['tries'])}", flush=True)
            return result["hits"]

        return side_by_side(play, runs)

    def fuzz(self, release, *options):
        return report(LAB, "fuzz", "--k8s", KUBERNETES / release, "--out", self.folder, *options)

    def isolated(self, body):
        script = f"from podproof_lab import isolation\ndef main():\n{body}\n    return 0\n"
        return subprocess.run(
            [sys.executable, "-B", "-c", script + "exit(isolation.run(main, {}, {}))"],
            cwd=ROOT / "src/lab",
            capture_output=True,
            text=True,
        )

    def interrupt(self, number):
        before = host_state()
        words = ["record", "kubelet-restart", "--k8s", KUBERNETES / NEWEST, "--out", self.folder]
        with subprocess.Popen([LAB, *words], stderr=subprocess.PIPE, process_group=0) as lab:
            while "sleep" not in (family := descendants(lab.pid)).values() and lab.poll() is None:
                time.sleep(0.2)
            self.assertLessEqual({"kubelet", "containerd", "etcd"}, set(family.values()))
            # A terminal sends Ctrl-C to the whole group.
            (os.killpg if number == signal.SIGINT else os.kill)(lab.pid, number)
            status = lab.wait()
            left = family.keys() & processes().keys()
            self.assertNotIn(b"Traceback", lab.stderr.read())
        self.assertEqual(host_state(), before)
        return status, left


class Quick(Case):
    def test_bugs_show_where_they_should_and_only_there(self):
        present = [(bug, release) for bug, release in BUGS.items() if bug != "stuck-unready"]
        hits = self.hits([*present, ("false-success", NEWEST)], "--tries", 2)
        self.assertEqual([pair for pair, count in hits.items() if count], present)

    def test_the_host_is_out_of_reach(self):
        done = self.isolated("""
    import os, subprocess
    assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"
    routes = subprocess.check_output(["ip", "route"], text=True).splitlines()
    assert [line.split()[0] for line in routes] == ["10.88.0.0/16"], routes
    for path in ("/", "/sys", "/sys/fs/cgroup", "/proc/sys/vm"):
        assert os.statvfs(path).f_flag & os.ST_RDONLY, path
    assert os.stat("/proc/sys/vm/overcommit_memory").st_dev == os.stat("/var/lib").st_dev""")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_an_attempt_to_leave_fails_the_run(self):
        # An address for documentation, in a namespace that has no route to it.
        done = self.isolated("""
    import socket
    assert socket.socket(type=socket.SOCK_DGRAM).connect_ex(("192.0.2.1", 9))""")
        self.assertEqual(done.returncode, 2)
        self.assertIn("1 attempts", done.stderr)

    def test_ctrl_c_leaves_nothing_behind(self):
        self.assertEqual(self.interrupt(signal.SIGINT), (130, set()))

    def test_a_few_random_pods_are_explained(self):
        result = self.fuzz(NEWEST, "--pods", 6, "--seed", 4)
        self.assertEqual((result["status"], result["explained"]), (0, 6), result)


class Full(Case):
    def test_each_bug_shows_in_eight_of_ten_tries_and_three_never_on_the_newest(self):
        fixed = [(bug, NEWEST) for bug, release in BUGS.items() if release != NEWEST]
        for pair, count in self.hits([*BUGS.items(), *fixed], "--tries", 10).items():
            self.assertIn(count, [0] if pair in fixed else [8, 9, 10], pair)

    def test_released_traces_still_show_their_bugs(self):
        def play(bug):
            options = ["--tries", 2, "--patience", 20]
            return reproduce(released(bug), BUGS[bug], self.folder / bug, *options)["hits"]

        self.assertEqual([bug for bug, hits in side_by_side(play, BUGS).items() if hits], [*BUGS])

    def test_a_thousand_random_pods_are_explained(self):
        for release in (NEWEST, "1.25.3", "1.17.2"):
            result = self.fuzz(release, "--pods", 350, "--seed", 3)
            self.assertEqual(result["explained"], 350, result)

    def test_conform_tells_a_build_from_another_release(self):
        def conform(build):
            words = ["--k8s", KUBERNETES / build, "--kubelet", NEWEST, "--out", self.folder]
            return report(LAB, "conform", *words, "--time", 200)

        self.assertEqual(conform(NEWEST)["status"], 0)
        other = conform("1.17.2")
        outcomes = {each["name"]: each["outcome"] for each in other["results"]}
        self.assertEqual((other["status"], outcomes["false-success"]), (1, "came-back"))

    def test_a_rejection_is_shrunk_and_kept(self):
        case = self.folder / "given.json"
        pod = {"restartPolicy": "Always", "containers": [{"name": "a"}, {"name": "b"}]}
        events = [{"at": 2, "action": "exit", "container": "a"}]
        case.write_text(json.dumps({"podproofCase": 1, "pod": pod, "events": events}))
        # The model of 1.25 lacks a condition that every pod of 1.34 has.
        result = self.fuzz(NEWEST, "--case", case, "--pods", 1, "--kubelet", "1.25")
        self.assertEqual((result["status"], result["rejected"]), (1, 1))
        kept = result["kept"][0]["case"]
        shrunk = json.loads(Path(kept).read_text())
        self.assertEqual((len(shrunk["pod"]["containers"]), shrunk["events"]), (1, []))
        self.assertEqual(self.fuzz(NEWEST, "--case", kept, "--pods", 1)["status"], 0)

    def test_every_scenario_is_recorded_and_explained(self):
        words = ["record", "all", "--k8s", KUBERNETES / NEWEST, "--out", self.folder]
        result = report(LAB, *words)
        self.assertEqual(len(result["results"]), 63)
        for each in result["results"]:
            explained = report(PROGRAM, "explain", each["recording"], "--kubelet", NEWEST)
            self.assertEqual(explained["status"], 0, each)

    def test_a_node_that_starts_nothing_passes_nothing(self):
        plugins = self.folder / "cni"
        plugins.mkdir()
        for name in ("bridge", "host-local", "loopback"):
            shutil.copy("/bin/false", plugins / name)
        words = ["--k8s", KUBERNETES / NEWEST, "--out", self.folder, "--cni", plugins]
        done = run(LAB, "fuzz", *words, "--pods", 10)
        self.assertEqual(done.returncode, 2)
        self.assertIn("started no container", done.stderr)
        trace = traces(self.folder, "k8s-141948", NEWEST)[0]
        self.assertEqual(
            report(LAB, "reproduce", trace, *words, "--tries", 1, "--patience", 4)["hits"], 0
        )

    def test_a_killed_lab_leaves_nothing_behind(self):
        _, left = self.interrupt(signal.SIGKILL)
        # Nobody is left to wait for the kernel.
        self.assertTrue(poll(lambda: not left & processes().keys(), 60), left)


class Upstream(Case):
    """On the releases that `./dev upstream` has built."""

    def built(self, release):
        if not (KUBERNETES / release / "bin/kubelet").exists():
            self.skipTest(f"build it with ./dev upstream {release}")
        return release

    def test_a_never_container_in_an_always_pod_is_stuck_after_a_reboot(self):
        words = ["check", ROOT / "tests/data/cases/never-in-always.yaml", "--faults", "reboot"]
        words += ["--restarts", 0, "--max-faults", 1, "--property", "ready-converges"]
        found = report(PROGRAM, *words, "--kubelet", UPSTREAM[0], "--out", self.folder)
        trace = found["results"][0]["trace"]
        for release in UPSTREAM:
            with self.subTest(release):
                result = reproduce(trace, self.built(release), self.folder, "--patience", 20)
                self.assertGreaterEqual(result["hits"], 8, result)

    def test_a_violation_of_each_feature_shows(self):
        release = self.built(UPSTREAM[0])

        def play(name):
            pod, faults = FEATURE_BUGS[name]
            trace = trace_of(self.folder, pod, name, faults)
            return reproduce(trace, release, trace.parent, "--tries", 2, "--patience", 20)["hits"]

        hits = side_by_side(play, FEATURE_BUGS)
        self.assertEqual([name for name, count in hits.items() if not count], [])

    def test_an_evicted_pod_still_succeeds(self):
        for release in UPSTREAM:
            with self.subTest(release):
                trace = traces(self.folder / release, "evicted-then-succeeded", release)[0]
                result = reproduce(trace, self.built(release), self.folder)
                self.assertGreaterEqual(result["hits"], 8, result)

    def test_random_pods_with_features_are_explained(self):
        for release in UPSTREAM:
            with self.subTest(release):
                result = self.fuzz(self.built(release), "--pods", 100, "--seed", 3)
                self.assertEqual(result["explained"], 100, result)

    def test_the_features_are_recorded_and_explained(self):
        release = self.built(UPSTREAM[0])
        names = ["hooks-*", "restart-*", "reboot-own-policy", "ephemeral", "image-update"]
        names += ["eviction-api", "resize", "scheduling-gate"]
        words = ["record", *names, "--k8s", KUBERNETES / release, "--out", self.folder]
        for each in report(LAB, *words)["results"]:
            self.assertEqual(each["timeouts"], 0, each)
            explained = report(PROGRAM, "explain", each["recording"], "--kubelet", release)
            self.assertEqual(explained["status"], 0, each)

    def test_a_gate_reaches_the_binaries_and_the_model(self):
        gate = "PodReadyToStartContainersCondition=false"
        result = self.fuzz(self.built("1.36.3"), "--pods", 3, "--feature-gates", gate)
        self.assertEqual((result["explained"], result["featureGates"]), (3, [gate]))
        for stream in self.folder.glob("*/*.jsonl"):
            self.assertNotIn("PodReadyToStartContainers", stream.read_text())
