import json
import time
from email.utils import formatdate

from client_case import PATIENCE, TOKEN, Case, failure, pod
from mock_server import Answer

GET = ("get", "shop", "web")
PATCH = ("patch", "shop", "web", "u1", "7", {"phase": "Pending"}, {"phase": "Running"})
DELETE = ("delete", "shop", "web", "u1")


class Requests(Case):
    def test_get(self):
        self.answer(pod(status={"phase": "Running"}))
        client = self.client(timeout=30000)
        client.tell(*GET)
        outcome, returned = client.hear()
        self.assertEqual((outcome, json.loads(returned)["status"]), ("ok", {"phase": "Running"}))
        [asked] = self.server.requests()
        self.assertEqual((asked.method, asked.path), ("GET", "/api/v1/namespaces/shop/pods/web"))
        self.assertEqual(asked.query, {"timeout": "30000ms"})

    def test_delete_and_then_get_on_the_same_connection(self):
        self.answer(Answer(202, {"kind": "Status"}), pod())
        client = self.client()
        self.assertEqual([client.outcome(*DELETE), client.get()], ["ok", "ok"])
        delete, get = self.server.requests()
        self.assertEqual(delete.method, "DELETE")
        self.assertEqual(delete.body["gracePeriodSeconds"], 0)
        self.assertEqual(delete.body["preconditions"], {"uid": "u1"})
        self.assertEqual((get.method, get.body, get.port), ("GET", None, delete.port))

    def test_a_name_cannot_address_anything_else(self):
        client = self.client()
        for name in ["", ".", ".."]:
            self.assertEqual(client.outcome("delete", "shop", name, "u1"), "thrown")
            self.assertEqual(client.outcome("delete", name, "web", "u1"), "thrown")
        self.answer(failure(404))
        client.outcome("get", "shop", "a/b?c")
        self.assertEqual([r.path.split("/")[-1] for r in self.server.requests()], ["a%2Fb%3Fc"])

    def test_no_write_without_its_preconditions(self):
        client = self.client()
        self.assertEqual(client.outcome("delete", "shop", "web", ""), "thrown")
        self.assertEqual(client.outcome("patch", "shop", "web", "", "7", {}, {}), "thrown")
        self.assertEqual(client.outcome("patch", "shop", "web", "u1", "", {}, {}), "thrown")
        self.assertEqual(self.server.requests(), [])

    def test_codes_that_are_not_tried_again(self):
        client = self.client()
        outcomes = {404: "notFound", 409: "conflict"}
        for request in [GET, PATCH, DELETE]:
            for code in [307, 400, 401, 403, 404, 405, 409, 410, 422, 501]:
                self.answer(failure(code, headers={"Location": self.server.url + "/elsewhere"}))
                self.assertEqual(client.outcome(*request), outcomes.get(code, "error"), code)
                self.assertEqual(len(self.server.requests()), 1, code)

    def test_codes_that_are_tried_again(self):
        client = self.client()
        for request in [GET, PATCH, DELETE]:
            for bad in [*map(failure, [429, 500, 503, 504]), Answer(502, "<html>")]:
                self.answer(bad, bad, pod())
                self.assertEqual(client.outcome(*request), "ok", bad)
                first, _, last = self.server.requests()
                self.assertEqual((first.method, first.body), (last.method, last.body))

    def test_attempts_are_limited_and_pauses_grow_across_requests(self):
        self.answer(*[failure(503)] * 4)
        client = self.client(attempts=2, first=100)
        self.assertEqual([client.get(), client.get()], ["error", "error"])
        times = [asked.time for asked in self.server.requests()]
        self.assertEqual(len(times), 4)
        for i, least in enumerate([0.05, 0.1, 0.2]):
            self.assertGreaterEqual(times[i + 1] - times[i], least)

    def test_retry_after_is_waited_for(self):
        self.answer(failure(429, headers={"Retry-After": "1"}, retryAfterSeconds=900), pod())
        self.assertEqual(self.client().get(), "ok")
        first, second = self.server.requests()
        self.assertGreaterEqual(second.time - first.time, 1)

    def test_a_long_retry_after_holds_back_later_requests_too(self):
        for answer in [
            failure(429, headers={"Retry-After": "900"}),
            failure(429, headers={"Retry-After": "9" * 15}),
            failure(503, headers={"Retry-After": formatdate(time.time() + 900, usegmt=True)}),
            failure(504, retryAfterSeconds=900),
        ]:
            self.server.answers = [answer, Answer(200, pod())]
            client = self.client()
            self.assertEqual([client.get(), client.get()], ["error", "error"], answer)
            self.assertEqual(len(self.server.requests()), 1)

    def test_a_write_whose_answer_is_lost_is_repeated_with_its_preconditions(self):
        self.answer(Answer(ending="drop"), failure(409))
        self.assertEqual(self.client().outcome(*PATCH), "conflict")
        first, second = self.server.requests()
        self.assertEqual(first.body, second.body)

    def test_time_outs(self):
        for silence in [Answer(ending="hang"), Answer(chunks=["{"], ending="hang")]:
            self.server.answers = [silence]
            client = self.client(timeout=200, attempts=1)
            self.assertEqual(client.get(), "error")
            self.assertRegex(client.log(), "timed out|timeout")

    def test_a_server_that_is_down(self):
        self.server.close()
        client = self.client()
        self.assertEqual(client.get(), "error")
        self.assertEqual(client.log().count("connect to 127.0.0.1"), 3)

    def test_cancel_ends_a_request_and_a_pause(self):
        for answer in [Answer(ending="hang"), failure(429, headers={"Retry-After": "900"})]:
            self.answer(answer)
            client = self.client(timeout=1_000_000, longest=1_000_000)
            client.tell("&get", "shop", "web")
            self.server.asked.get(timeout=PATIENCE)
            self.assertEqual(client.end()[:2], (0, "error\n"))

    def test_the_log_has_the_cause_on_one_line_without_the_token(self):
        self.answer(failure(422, "Invalid", f"status.podIP: bad\nfor {TOKEN}"))
        client = self.client()
        client.outcome(*PATCH)
        self.assertEqual(
            client.log(),
            "PATCH /api/v1/namespaces/shop/pods/web/status: "
            "HTTP 422: Invalid: status.podIP: bad for ***\n",
        )

    def test_a_success_that_holds_no_pod(self):
        self.answer("<html>", {"kind": "Status"}, pod(status={"phase": 3}), pod(uid=None))
        client = self.client()
        self.assertEqual([client.get() for _ in range(4)], ["error"] * 4)
        for cause in ["not JSON", "pod.kind", "pod.status.phase", "pod.metadata.uid"]:
            self.assertIn(cause, client.log())
