"""What other rooms use: any request on any channel, and any collection."""

import json
import time

from client_case import PATIENCE, SERVER_DRIVER, Case, event, failure, page, pod, stream


class Requests(Case):
    program = SERVER_DRIVER

    def test_one_attempt(self):
        client = self.client()
        self.answer(failure(503))
        self.assertEqual(client.outcome("POST", "/api/v1/nodes", {"kind": "Node"}), "503")
        [asked] = self.server.requests()
        self.assertEqual((asked.method, asked.body), ("POST", {"kind": "Node"}))

    def test_a_request_has_the_timeout_of_the_options(self):
        client = self.client(timeout=100)
        client.tell("GET", "/version")
        self.assertRegex(client.hear()[1], "timed out|timeout")

    def test_channels_share_the_rate_limit(self):
        client = self.client(rate=10, burst=2)
        self.answer(*[{}] * 6)
        start = time.monotonic()
        for _ in range(6):
            client.tell("&GET", "/version")
        self.assertEqual([client.hear()[0] for _ in range(6)], ["200"] * 6)
        self.assertGreaterEqual(time.monotonic() - start, 0.4)

    def test_a_watch_does_not_wait_for_the_limit_and_cancelling_ends_a_wait(self):
        client = self.client(rate=0.001, burst=1)
        self.answer(page("10"), stream(event("ADDED", pod()), ending="hang"))
        self.assertEqual(client.outcome("&watch", "/api/v1/pods"), "listed")
        self.assertEqual(client.hear()[:2], ["changed", "u1"])
        client.tell("&GET", "/version")
        self.assertEqual(client.end()[1], "0\tcancelled\n")
        self.assertEqual(len(self.server.requests()), 2)


class Collections(Case):
    program = SERVER_DRIVER

    def watch(self, *answers, path="/api/v1/pods"):
        self.answer(*answers)
        client = self.client()
        client.tell("&watch", path)
        # The request after the last answer shows that all of them have been handled.
        self.asked = [self.server.asked.get(timeout=PATIENCE) for _ in range(len(answers) + 1)]
        self.lines = [line.split("\t") for line in client.end()[1].splitlines()]
        return [" ".join(line[:2]) for line in self.lines]

    def test_any_kind(self):
        node = {"metadata": {"name": "a", "uid": "n1", "resourceVersion": "3"}, "spec": {"x": 1}}
        heard = self.watch(
            page("10", node) | {"kind": "NodeList"},
            stream(event("DELETED", node), event("BOOKMARK", pod(version="20"))),
            path="/api/v1/nodes?labelSelector=a%3Db",
        )
        self.assertEqual(heard, ["changed n1", "listed", "removed n1"])
        self.assertEqual(json.loads(self.lines[0][2]), node)
        self.assertEqual({asked.query["labelSelector"] for asked in self.asked}, {"a=b"})
        self.assertEqual(self.asked[-1].query["resourceVersion"], "20")
        self.assertEqual(self.asked[-1].query["allowWatchBookmarks"], "true")

    def test_a_page_is_delivered_before_the_next_has_come(self):
        self.assertEqual(self.watch(page("10", pod(), more="next")), ["changed u1"])
        self.assertEqual(self.asked[1].query, {"limit": "500", "continue": "next"})

    def test_a_name_is_free_before_it_is_used_again(self):
        same = pod("same", "u3")
        heard = self.watch(
            page("10", pod(), pod("db", "u2"), same, pod(uid="u5", namespace="other")),
            failure(410),
            page("20", same, pod(uid="u4"), more="next"),
            page("20", pod(uid="u5", namespace="other")),
        )
        self.assertEqual(heard[5:], ["removed u1", "changed u4", "removed u2", "listed"])

    def test_what_a_broken_list_announced_is_removed_by_the_next(self):
        heard = self.watch(page("10", pod(), more="next"), failure(410), page("20"))
        self.assertEqual(heard, ["changed u1", "removed u1", "listed"])
        self.assertNotIn("continue", self.asked[2].query)
