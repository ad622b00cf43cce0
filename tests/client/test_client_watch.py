import json

from client_case import PATIENCE, Case, event, failure, page, pod, stream


class Watch(Case):
    def watch(self, *answers):
        """What the listener heard, and for each request `list` or the version that it watched."""
        self.answer(*answers, failure(429, retryAfterSeconds=900))
        self.driver = self.client()
        self.driver.tell("&watch", "node-1")
        # The request after the last answer shows that all of them have been handled.
        self.asked = [self.server.asked.get(timeout=PATIENCE) for _ in range(len(answers) + 1)]
        self.lines = [line.split("\t") for line in self.driver.end()[1].splitlines()]
        heard = [
            "{uid}@{resourceVersion}".format(**json.loads(line[1])["metadata"])
            if line[0] == "changed"
            else " ".join(line)
            for line in self.lines
        ]
        return heard, [asked.query.get("resourceVersion", "list") for asked in self.asked]

    def test_pages_events_and_resuming(self):
        long = event("MODIFIED", pod(version="11", annotations={"a": "b" * 20_000}))
        heard, asked = self.watch(
            page("10", pod(), more="a+b/c"),
            page("10", pod("db", "u2", "8")),
            stream(long[:9], long[9:] + event("DELETED", pod("db", "u2", "12")), "\n"),
            stream(event("BOOKMARK", {"metadata": {"resourceVersion": "20"}})),
            stream(event("ADDED", pod("db", "u3", "21")), '{"type":"DELE', ending="drop"),
        )
        self.assertEqual(heard, ["u1@7", "u2@8", "listed", "u1@11", "removed u2", "u3@21"])
        self.assertEqual(asked, ["list", "list", "10", "12", "20", "21"])
        self.assertEqual(self.asked[1].query["continue"], "a+b/c")
        self.assertEqual(self.asked[2].query["watch"], "true")
        for each in self.asked:
            self.assertEqual(each.query["fieldSelector"], "spec.nodeName=node-1")

    def test_annotations_and_the_whole_object(self):
        self.watch(page("10", pod(annotations={"a": "b"}, labels={"c": "d"})))
        _, _, whole, annotation = self.lines[0]
        self.assertEqual((json.loads(whole)["metadata"]["labels"], annotation), ({"c": "d"}, "a=b"))

    def test_a_new_list_tells_what_was_missed(self):
        for loss in [
            failure(410, "Expired"),
            stream(event("ERROR", failure(410, "Expired").body), ending="hang"),
            failure(504, "Timeout", causes=[{"reason": "ResourceVersionTooLarge"}]),
            stream("not JSON\n"),
            stream(event("OTHER", pod())),
        ]:
            heard, asked = self.watch(
                page("10", pod(), pod("db", "u2"), pod("same", "u3")),
                loss,
                page("30", pod(uid="u4", version="29"), pod("db", "u2", "25"), pod("same", "u3")),
            )
            self.assertEqual(heard[4:], ["removed u1", "u4@29", "u2@25", "listed"], loss)
            self.assertEqual(asked, ["list", "10", "list", "30"])

    def test_other_failures_resume(self):
        heard, asked = self.watch(
            failure(503),
            page("10", pod()),
            failure(403, "Forbidden"),
            stream(event("ERROR", failure(500).body)),
            failure(429, headers={"Retry-After": "1"}),
        )
        self.assertEqual(heard, ["u1@7", "listed"])
        self.assertEqual(asked, ["list", "list", "10", "10", "10", "10"])
        self.assertGreaterEqual(self.asked[-1].time - self.asked[-2].time, 1)
        self.assertIn("watching the pods of the node node-1: HTTP 403", self.driver.log())

    def test_a_list_that_breaks_removes_nothing(self):
        heard, _ = self.watch(
            page("10", pod()),
            failure(410),
            page("20", pod("db", "u2"), more="next"),
            failure(410),
            {"kind": "Status", "metadata": {"resourceVersion": "20"}},
            page("30", pod()),
        )
        self.assertEqual(heard, ["u1@7", "listed", "listed"])
        self.assertNotIn("continue", self.asked[4].query)

    def test_a_pod_that_cannot_be_read_is_passed_over(self):
        odd = pod("odd", "u2", "11", {"phase": "Novel"})
        heard, asked = self.watch(page("10", odd, pod()), stream(event("DELETED", odd)))
        self.assertEqual((heard, asked), (["u1@7", "listed"], ["list", "10", "11"]))
        self.assertIn("passing over shop/odd: pod.status.phase", self.driver.log())

    def test_what_the_listener_throws_is_passed_on(self):
        self.answer(page("10"), stream(event("ADDED", pod("throw")), ending="hang"))
        client = self.client()
        self.assertEqual(client.outcome("watch", "node-1"), "listed")
        self.assertEqual(client.hear(), ["thrown", "from the listener"])

    def test_a_bad_node_name(self):
        client = self.client()
        for name in ["", "a,spec.nodeName=b"]:
            self.assertEqual(client.outcome("watch", name), "thrown")
