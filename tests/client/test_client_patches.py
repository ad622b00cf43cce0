from client_case import Case, failure, pod

READY = {"type": "Ready", "status": "True"}
GATE = {"type": "example.com/gate", "status": "True"}
EXITED = {"terminated": {"exitCode": 1}}


def entry(name, state, **more):
    usual = {"image": "i", "lastState": {}, "ready": False, "restartCount": 0}
    return {"name": name, "state": state} | usual | more


class Patches(Case):
    def patch(self, fetched, merged):
        """The patch of the status, after a GET as the status manager makes it."""
        self.answer(pod(status=fetched), pod(version="8"))
        client = self.client()
        client.get()
        self.assertEqual(client.outcome("patch", "shop", "web", "u1", "7", fetched, merged), "ok")
        _, asked = self.server.requests()
        self.assertEqual(asked.method, "PATCH")
        self.assertEqual(asked.path, "/api/v1/namespaces/shop/pods/web/status")
        self.assertEqual(asked.headers["Content-Type"], "application/strategic-merge-patch+json")
        self.assertEqual(asked.body["metadata"], {"uid": "u1", "resourceVersion": "7"})
        return asked.body["status"]

    def test_only_changes_are_sent_and_null_removes(self):
        same = {"podIP": "10.0.0.1", "conditions": [READY], "containerStatuses": [entry("a", {})]}
        self.assertEqual(
            self.patch(
                same | {"phase": "Pending", "reason": "Old", "qosClass": "Burstable"},
                same | {"phase": "Running", "message": "new"},
            ),
            {"phase": "Running", "reason": None, "message": "new"},
        )

    def test_conditions_are_changed_added_and_deleted_by_type(self):
        unready = {"type": "Ready", "status": "False", "reason": "Unready"}
        added = {"type": "Initialized", "status": "True"}
        self.assertEqual(
            self.patch(
                {"conditions": [GATE, unready, {"type": "Old", "status": "True"}]},
                {"conditions": [added, READY, GATE]},
            ),
            {
                "conditions": [
                    added,
                    READY | {"reason": None},
                    {"type": "Old", "$patch": "delete"},
                ],
                "$setElementOrder/conditions": [{"type": c["type"]} for c in [added, READY, GATE]],
            },
        )

    def test_the_last_condition_and_a_whole_list_are_removed(self):
        self.assertEqual(
            self.patch({"conditions": [READY], "containerStatuses": [entry("a", {})]}, {}),
            {"conditions": [{"type": "Ready", "$patch": "delete"}], "containerStatuses": None},
        )

    def test_a_new_order_of_conditions_is_no_change(self):
        self.assertEqual(
            self.patch({"conditions": [READY, GATE]}, {"conditions": [GATE, READY]}), {}
        )

    def test_a_list_of_addresses_does_not_outlive_its_address(self):
        self.assertEqual(
            self.patch({"podIP": "10.0.0.1", "hostIP": "10.1.0.1"}, {"hostIP": "10.1.0.2"}),
            {"podIP": None, "podIPs": None, "hostIP": "10.1.0.2", "hostIPs": None},
        )

    def test_containers_are_sent_whole_with_the_fields_that_we_lack(self):
        extra = {"imageID": "sha256:1", "resources": {"limits": {"cpu": "1"}}}
        killed = entry("b", {"terminated": {"exitCode": 137, "signal": 9}})
        old = [entry("a", {"running": {}}, started=True, **extra), killed, entry("gone", {})]
        for key in ["containerStatuses", "initContainerStatuses"]:
            self.assertEqual(
                self.patch({key: old}, {key: [killed, entry("a", EXITED), entry("new", {})]}),
                {key: [killed, entry("a", EXITED, **extra), entry("new", {})]},
            )

    def test_the_pod_is_fetched_again_if_another_came_between(self):
        fetched = {"containerStatuses": [entry("a", {}, imageID="mine")]}
        merged = {"containerStatuses": [entry("a", EXITED)]}
        other = pod("db", "u2", status={"containerStatuses": [entry("a", {}, imageID="other")]})
        client = self.client()
        for answers, outcome, methods in [
            ([pod(status=fetched, version="8")], "conflict", ["GET"]),
            ([pod(status=fetched, uid="u3")], "conflict", ["GET"]),
            ([failure(404)], "notFound", ["GET"]),
            ([pod(status=fetched), pod()], "ok", ["GET", "PATCH"]),
        ]:
            self.answer(other, *answers)
            client.outcome("get", "shop", "db")
            got = client.outcome("patch", "shop", "web", "u1", "7", fetched, merged)
            asked = self.server.requests()[1:]
            self.assertEqual((got, [each.method for each in asked]), (outcome, methods))
        self.assertEqual(asked[-1].body["status"]["containerStatuses"][0]["imageID"], "mine")
