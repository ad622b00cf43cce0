#!/usr/bin/env python3
"""The pages of --html, in Chromium. Arguments: the program, and the unpacked recordings."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser, find_chromium

PODPROOF, DATA = sys.argv[1:3]
HOSTILE = '"></title></script><img src=x onerror=window.hit=1><script>window.hit=1</script>&amp;'
EVICTION = ["check", "--scenario", "evicted-then-succeeded", "--kubelet", "1.34.3"]


def pod(name, phase, version=1, **status):
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "uid": name, "resourceVersion": str(version)},
        "spec": {"restartPolicy": "Never", "containers": [{"name": name, "image": "i"}]},
        "status": {"phase": phase, **status},
    }


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def show(self, *arguments):
        """Opens the command's page, and returns its JSON."""
        page = self.folder / "page.html"
        page.unlink(missing_ok=True)
        run = subprocess.run([PODPROOF, *arguments, "--json", "--html", page], capture_output=True)
        self.assertIn(run.returncode, (0, 1), run.stderr)
        self.browser.open(page)
        return json.loads(run.stdout)

    def file(self, *documents):
        path = self.folder / "input.json"
        path.write_text("\n".join(map(json.dumps, documents)))
        return path

    def tearDown(self):
        """No page loads anything, fails, or runs a pod's text."""
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([Path(r["request"]["url"]).name for r in requests], ["page.html"])
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        state = self.browser.value("[window.hit, document.images.length, document.scripts.length]")
        self.assertEqual(state, [None, 0, 1])

    def copy(self, place):
        names = self.browser.texts(".copy dt")
        return self.browser.texts(".copy dd")[names.index(place)]

    def test_each_step_sits_in_its_actors_lane(self):
        path = self.show(*EVICTION)["results"][0]["path"]
        lanes = self.browser.value(
            """[...document.querySelectorAll(".track b")].map((dot) => {
              const { x, width } = dot.getBoundingClientRect();
              return [...document.querySelectorAll(".lanes span")]
                .find((lane) => lane.getBoundingClientRect().right > x + width / 2).textContent;
            })"""
        )
        self.assertEqual(lanes, [step["actor"] for step in path])
        self.assertIn("It takes the fault eviction.", self.browser.texts(".lines div"))

    def test_the_violating_step_is_marked(self):
        self.show(*EVICTION)
        marked = self.browser.value(
            """[...document.querySelectorAll(".step")].map(s => !!s.querySelector(".violation"))"""
        )
        self.assertEqual(marked, [False] * (len(marked) - 1) + [True])

    def test_keys_step_through_the_copies(self):
        path = self.show(*EVICTION)["results"][0]["path"]
        stale = 0
        for number, step in enumerate(path, 1):
            self.assertEqual(self.browser.texts("output"), [f"Step {number} of {len(path)}"])
            self.assertEqual(self.browser.texts("[aria-current=step] b"), [str(number)])
            self.assertEqual(self.copy("API shows"), step["api"])
            changed = step["api"] != (path[number - 2]["api"] if number > 1 else "Pending")
            self.assertEqual("API shows" in self.browser.texts(".changed dt"), changed)
            stale += self.copy("status cache") not in ("empty", step["api"])
            self.browser.press("ArrowRight")
        self.assertGreater(stale, 0)
        self.assertIn("Succeeded", self.browser.texts(".changed mark"))
        last = len(path)
        for key, number in [
            ("k", last - 1),
            ("Home", 1),
            ("ArrowLeft", 1),
            ("j", 2),
            ("End", last),
        ]:
            self.browser.press(key)
            self.assertEqual(self.browser.texts("output"), [f"Step {number} of {last}"])
        self.browser.click("document.querySelectorAll('.step')[2]")
        self.browser.click("document.querySelectorAll('button')[1]")
        self.assertEqual(self.browser.texts("output"), [f"Step 4 of {last}"])

    def test_a_stuck_run_says_that_it_never_ends(self):
        self.show("check", "--scenario", "stuck-unready", "--kubelet", "1.16.4")
        self.assertIn("for ever", self.browser.texts(".loop")[0])

    def test_keys_go_to_the_difference_that_was_opened_last(self):
        differences = self.show("compare", "1.31", "1.32", "--faults", "reboot")["differences"]
        self.assertEqual(len(self.browser.texts("summary")), len(differences))
        self.assertEqual(self.browser.texts(".sequence li"), differences[0]["statuses"])
        self.browser.click("document.querySelectorAll('summary')[1]")
        self.browser.press("ArrowRight")
        self.assertEqual([text.split()[1] for text in self.browser.texts("output")], ["1", "2"])

    def test_an_audit_has_each_pod_and_each_finding(self):
        report = self.show("audit", f"{DATA}/recordings/1.34.3/preempt-slow-api.jsonl")
        self.assertEqual(len(self.browser.texts("summary")), report["pods"])
        self.assertGreater(len(report["findings"]), 0)
        self.assertCountEqual(
            self.browser.texts(".finding > strong"),
            [f"{finding['severity']} {finding['rule']}" for finding in report["findings"]],
        )

    def test_a_long_audit_keeps_its_findings_and_says_what_it_leaves_out(self):
        flips = [pod("long", "Running", 1), pod("long", "Failed", 2), pod("long", "Succeeded", 3)]
        flips += [pod("long", "Succeeded", 4 + i, reason=f"r{i}") for i in range(300)]
        self.show("audit", self.file(*flips, *(pod(f"p{i}", "Pending") for i in range(300))))
        self.assertTrue(self.browser.texts(".finding.error"))
        self.assertIn("changes left out", self.browser.texts(".timeline li"))
        self.assertIn("This page has 201 of the pods", self.browser.texts(".lines")[0])

    def test_hostile_text_in_a_stream_stays_text(self):
        failed = pod(HOSTILE, "Failed", 1, reason=HOSTILE)
        self.show("audit", self.file(failed, pod(HOSTILE, "Running", 2)))
        self.assertIn(HOSTILE, self.browser.texts("summary")[0])
        self.assertIn(HOSTILE, self.browser.texts(".finding")[0])

    def test_an_explanation_has_each_pod_and_its_steps(self):
        stream = f"{DATA}/recordings/1.34.3/reboot-init.jsonl"
        pods = self.show("explain", stream, "--kubelet", "1.34.3", "--steps")["pods"]
        self.assertEqual(len(self.browser.texts("summary")), len(pods))
        steps = self.browser.value("document.querySelectorAll('.step').length")
        self.assertEqual(steps, sum(len(each["path"]) for each in pods))

    def test_hostile_text_in_an_explanation_stays_text(self):
        stream = self.file(pod(HOSTILE, "Pending"), pod(HOSTILE, "Running", 2))
        self.show("explain", stream, "--kubelet", "1.34")
        self.assertIn(HOSTILE, self.browser.texts("summary")[0])

    def test_hostile_text_in_a_manifest_stays_text(self):
        manifest = self.file(pod(HOSTILE, "Pending"))
        wanted = ["--faults", "eviction", "--property", "terminal-phase-immutable"]
        self.show("check", manifest, "--kubelet", "1.34", *wanted)
        self.assertIn(HOSTILE, self.browser.texts("h2")[0])
        self.assertTrue(any(HOSTILE in words for words in self.browser.texts(".words")))

    def test_hostile_text_in_a_comparison_stays_text(self):
        self.show(
            "compare", "1.26", "1.27", self.file(pod(HOSTILE, "Pending")), "--faults", "delete"
        )
        self.assertIn(HOSTILE, self.browser.texts(".lines")[0])


if __name__ == "__main__":
    if not find_chromium():
        print("skipped: Chromium is not on PATH, and CHROMIUM does not name it")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
