import json
from xml.etree import ElementTree

from harness import POD, ROOT, Case, verdicts

QUICK = "check --restarts 0 --faults none --property terminal-phase-immutable"


def workload(kind, policy):
    spec = {"restartPolicy": policy, "containers": [{"name": "app"}]}
    if kind != "Pod":
        spec = {"template": {"spec": spec}}
    if kind == "CronJob":
        spec = {"schedule": "@daily", "jobTemplate": {"spec": spec}}
    return {"kind": kind, "metadata": {"name": "w"}, "spec": spec}


class Manifests(Case):
    def pods(self, content):
        report = self.report(0, QUICK, self.write("m", content))
        return [(run["scenario"], run["pod"]) for run in report["runs"]]

    def test_every_kind_in_one_file(self):
        kinds = dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"), "Always")
        kinds |= {"Pod": "Never", "Job": "OnFailure", "CronJob": "Never"}
        objects = [workload(*kind) for kind in kinds.items()] + [{"kind": "Service"}]
        for text in (
            "\n---\n".join(map(json.dumps, objects)),
            json.dumps({"kind": "List", "items": objects}, indent="\t"),
        ):
            report = self.report(0, QUICK, "-", stdin=text)
            shown = {run["scenario"]: run["pod"].split(":")[0] for run in report["runs"]}
            self.assertEqual(shown, {f"{kind}/w": policy for kind, policy in kinds.items()})
            self.assertRegex(report["notes"][0], "skipped Service")

    def test_a_template_is_found_by_its_shape(self):
        template = {"spec": {"containers": [{"image": "a"}]}}
        tasks = [{"name": name, "template": template} for name in ("lead", "work")]
        jobs = [{"name": "a", "template": {"spec": {"parallelism": 2, "template": template}}}]
        for given, names in (
            ({"kind": "Service", "spec": {"template": template}}, ["Service/unnamed"]),
            ({"kind": "PodTemplate", "template": template}, ["PodTemplate/unnamed"]),
            ({"kind": "JobSet", "spec": {"replicatedJobs": jobs}}, ["JobSet/unnamed"]),
            (
                {"apiVersion": "batch.example/v1", "kind": "Job", "spec": {"tasks": tasks}},
                ["Job/unnamed/lead", "Job/unnamed/work"],
            ),
            ({"kind": "Template", "objects": [workload("Job", "Never")]}, ["Job/w"]),
            ({"kind": "JobList", "items": [workload("Job", "Never") | {"kind": None}]}, ["Job/w"]),
        ):
            with self.subTest(given["kind"]):
                self.assertEqual([name for name, _ in self.pods(json.dumps(given))], names)
        metrics = {"kind": "PodMetrics", "containers": [{"name": "app", "usage": {}}]}
        self.refused("check " + self.write("m", json.dumps(metrics)), "only PodMetrics")

    def test_aliases_cannot_make_the_search_for_templates_endless(self):
        levels = [f"l{n}: &l{n} {{a: *l{n - 1}, b: *l{n - 1}}}" for n in range(1, 60)]
        text = "\n".join(["kind: Bomb", "l0: &l0 {}", *levels])
        self.refused("check " + self.write("m", text), "which is the limit")

    def test_several_files_and_folders(self):
        (self.folder / "chart/deep").mkdir(parents=True)
        self.write("chart/deep/job.json", json.dumps(workload("Job", "Never")))
        self.write("chart/values.yaml", "replicas: 3")
        self.write("chart/README.md", "```")
        runs = self.report(0, QUICK, self.write("pod.yaml", POD), "chart")["runs"]
        self.assertEqual([run["scenario"] for run in runs], ["Pod/web", "Job/w"])

    def test_a_line_of_releases_is_its_newest(self):
        for given, release in (("1.16.x", "1.16."), ("latest", "1.37.")):
            named = self.report(0, f"list switches --kubelet {given}")
            last = self.report(0, f"list switches --kubelet {release}99")
            self.assertEqual(named["switches"], last["switches"])
        self.refused("list switches --kubelet 1.16.2.x", "latest")

    def test_a_dump_of_the_cluster_has_logs_between_its_lists(self):
        def dump(show):
            lists = [
                {
                    "kind": "PodList",
                    "items": [workload("Pod", "Never") | {"metadata": {"name": name}}],
                }
                for name in "ab"
            ]
            log = json.dumps(workload("Pod", "Always")) + "\n--- {no line break"
            of = "logs for container app of pod n/a ====\n"
            return "".join(f"{show(each)}\n==== START {of}{log}==== END {of}" for each in lists)

        for show in (json.dumps, lambda each: "---\n" + json.dumps(each)):
            events = self.report(0, "observe -", stdin=dump(show))["events"]
            self.assertEqual([event["name"] for event in events], ["a", "b"])

    def test_every_encoding(self):
        for content in (
            POD,
            POD.encode("utf-8-sig"),
            POD.replace("\n", "\r\n"),
            POD.replace("\n", "\r\n").encode("utf-16"),
            ("\ufeff" + POD).encode("utf-16-be"),
            f"---\n# a comment\n---\n{POD}...\n",
        ):
            self.assertEqual(self.pods(content), [("Pod/web", "Never: app 'app'")])

    def test_json_objects_one_after_another(self):
        objects = [workload("Pod", "Never"), workload("Job", "Never")]
        for indent in (None, 2):
            text = "\n".join(json.dumps(one, indent=indent) for one in objects)
            self.assertEqual([name for name, _ in self.pods(text)], ["Pod/w", "Job/w"])

    def test_anchors_and_merges(self):
        text = POD.replace("- {name: app,", "- &base {readinessProbe: {exec: {}}, name: app,")
        [(_, pod)] = self.pods(text + "    - {<<: *base, name: other}\n")
        self.assertEqual(pod, "Never: app 'app' (readiness probe), app 'other' (readiness probe)")

    def test_it_reports_its_bounds_and_what_it_ignores(self):
        [run] = self.report(0, QUICK, str(ROOT / "docs/examples/deployment.yaml"))["runs"]
        self.assertEqual(run["bounds"]["restarts"], 0)
        self.assertIn("spec.replicas", run["ignoredFields"])
        self.assertIn(
            "spec.template.spec.containers[].readinessProbe.periodSeconds", run["ignoredFields"]
        )

    def test_widening_stops_at_a_limit_and_names_the_bounds_that_it_finished(self):
        pod = self.write("m", POD.replace("Never", "Always"))
        report = self.report(
            0, f"check {pod} --property no-false-success --memory 8 --faults delete,reboot"
        )
        [run] = report["runs"]
        self.assertEqual(verdicts(report), {"holds"})
        self.assertEqual(run["stoppedBy"], "memory")
        self.assertEqual(report["results"][0]["bounds"], run["bounds"])
        self.assertNotEqual(run["unfinishedBounds"], run["bounds"])

    def test_a_broken_one_gets_the_place_and_the_cause(self):
        for content, *expected in [
            (POD.replace("Never", "never"), "m:5", "spec.restartPolicy", "OnFailure"),
            (POD.replace("name: app, ", ""), "m:7", "containers[0].name", "missing"),
            (POD + "    - {name: app}\n", "m:8", "earlier container"),
            (POD + "  restartPolicy: Always\n", "m:8", "twice"),
            (POD.replace("containers", "container"), "at least one container"),
            (POD.replace("{name: web}", "{name: web"), "not valid YAML"),
            ("kind: Service", "no workload", "CronJob"),
            (json.dumps(workload("Job", "Always")), "Never or OnFailure"),
            (json.dumps(workload("Deployment", "Never")), "must be Always"),
            (f"```yaml\n{POD}```\n", "m:1", "Markdown fence"),
            (POD.replace("\n  ", "\n\t"), "not tabs"),
            (POD.replace("apiVersion: ", "apiVersion:\u00a0"), "no-break space"),
            ("", "no workload"),
            ("just words", "Kubernetes object"),
            (b"\x7fELF\x02\x01\x00\x00\xff", "m"),
        ]:
            with self.subTest(expected=expected):
                self.refused("check " + self.write("m", content), *expected)
        self.refused("check absent.yaml", "absent.yaml")
        (self.folder / "empty").mkdir()
        self.refused("check empty", "no workload")


class Phase(Case):
    def phase(self, policy, state, options=""):
        pod = workload("Pod", policy)
        pod["status"] = {"containerStatuses": [{"name": "app", "state": state}]}
        report = self.report(0, f"phase - {options}", stdin=json.dumps(pod))
        self.assertTrue(report["rule"])
        return report["phase"]

    def test_it_follows_the_states_the_policy_and_the_release(self):
        succeeded, failed = ({"terminated": {"exitCode": code}} for code in (0, 1))
        self.assertEqual(self.phase("Never", {"waiting": {}}), "Pending")
        self.assertEqual(self.phase("Never", {"running": {}}), "Running")
        self.assertEqual(self.phase("Never", failed), "Failed")
        self.assertEqual(self.phase("OnFailure", failed), "Running")
        self.assertEqual(self.phase("OnFailure", succeeded), "Succeeded")
        self.assertEqual(self.phase("Always", succeeded), "Running")
        self.assertEqual(self.phase("Always", succeeded, "--stopped"), "Succeeded")
        self.assertEqual(self.phase("Always", succeeded, "--stopped --kubelet 1.26"), "Running")

    def test_it_wants_one_pod(self):
        self.refused(
            "phase " + self.write("m", json.dumps(workload("Job", "Never"))), "expected Pod"
        )
        self.refused("phase " + self.write("m", f"{POD}---\n{POD}"), "2 objects")


class Graph(Case):
    WORDS = "graph --scenario evicted-then-succeeded --kubelet"

    def test_only_a_release_with_the_bug_has_the_forbidden_edge(self):
        edges = self.report(0, self.WORDS, "1.34.3")["edges"]
        broken = [(e["from"], e["to"]) for e in edges if "terminal-phase-immutable" in e["breaks"]]
        self.assertIn(("Failed", "Succeeded"), broken)
        self.assertFalse(
            any(e["forbidden"] for e in self.report(0, self.WORDS, "reference")["edges"])
        )

    def test_dot_and_svg(self):
        self.assertTrue(self.call(0, self.WORDS, "1.34.3").stdout.startswith("digraph"))
        self.call(0, self.WORDS, "1.34.3", "--out", "g.svg")
        text = "".join(ElementTree.parse(self.folder / "g.svg").getroot().itertext())
        self.assertIn("can break terminal-phase-immutable", text)
