import json

from harness import Case


def pod(name="app", **status):
    spec = {"restartPolicy": "Never", "containers": [{"name": name}]}
    return {"kind": "Pod", "metadata": {"name": "web", "uid": "u"}, "spec": spec, "status": status}


class Observe(Case):
    def test_each_version_is_given_as_the_models_variables(self):
        lost = {"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown"}}
        entry = {"name": "app", "state": lost, "restartCount": 5000, "containerID": "c://1"}
        events = [
            {"type": "ADDED", "object": pod()},
            {"type": "BOOKMARK", "object": {"kind": "Pod", "metadata": {}}},
            {
                "type": "DELETED",
                "object": pod(phase="Failed", reason="Shutdown", containerStatuses=[entry]),
            },
        ]
        first, last = self.report(0, "observe -", stdin=json.dumps(events))["events"]
        self.assertEqual((first["event"], last["event"]), (1, 3))
        self.assertEqual(first["values"]["api.status.containers[app].state"], "absent")
        self.assertEqual(last["containerIDs"], {"app": "c://1"})
        wanted = {
            "api.life": "gone",
            "api.status.reason": "Terminated",
            "api.status.containers[app].exit": "lost",
            "api.status.containers[app].restarts": "63",
        }
        self.assertEqual({name: last["values"][name] for name in wanted}, wanted)

    def test_a_name_stays_text(self):
        name = "a\x1b[2Jb"
        given = pod(name, containerStatuses=[{"name": name, "state": {"running": {}}}])
        text = self.call(0, "observe -", stdin=json.dumps(given)).stdout
        self.assertRegex(text, r"^event 1, web: Pending; a.*b: running\n$")
        self.assertNotIn("\x1b", text)

    def test_input_without_pods_is_refused(self):
        self.refused("observe " + self.write("none.json", "[]"), "none.json", "no pod")

    def test_the_exit_of_each_class_is_read_as_that_class(self):
        exits = self.report(0, "list exits")["exits"]
        self.assertEqual(len(exits), 10)
        for each in exits:
            given = pod(containerStatuses=[{"name": "app", "state": {"terminated": each}}])
            rule = {"action": "Restart", "exitCodes": {"operator": "In", "values": [42]}}
            codes = {"operator": "In", "values": [88]}
            rules = [rule, {"action": "RestartAllContainers", "exitCodes": codes}]
            given["spec"]["containers"][0]["restartPolicyRules"] = rules
            [seen] = self.report(0, "observe -", stdin=json.dumps(given))["events"]
            self.assertEqual(seen["values"]["api.status.containers[app].exit"], each["name"])
