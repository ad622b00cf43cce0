#include <doctest/doctest.h>

#include <sstream>

#include "status/protocol/serve.hpp"
#include "status/protocol/session.hpp"
#include "status/protocol/wire.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tests/status/builders.hpp"

using namespace podproof;
using namespace podproof::protocol;
using namespace podproof::test;
using Kind = Call::Kind;

namespace {

/// Handles a call, and checks that it and its response survive the wire.
Response exchange(Session& session, const Call& call) {
  CHECK(decodeCall(encode(call)) == call);
  Response response = session.handle(call);
  CHECK(decodeResponse(encode(response)) == response);
  return response;
}

}  // namespace

TEST_CASE("an evicted pod is reported and deleted through the protocol") {
  Session session;
  Pod pod = deleted(makePod());
  const auto cached = [&](const Call& call) { return exchange(session, call).statuses.at("u"); };
  const auto answer = [&](ApiOutcome outcome) {
    return exchange(session, {.kind = Kind::reply, .pod = pod, .uid = "u", .outcome = outcome});
  };
  CHECK(exchange(session, {.kind = Kind::reset, .kubelet = "1.34.3"}).version == 1);

  RuntimeContainer app = running();
  app.instances[0].startedAt = at(1);
  app.instances.push_back({"c0", State::exited, 2, "Error", "oops", 3, at(0), at(1), false});
  app.startError = {"ErrImagePull", "no such image"};
  app.readiness = ProbeView::success;
  app.predatesKubelet = true;
  Call sync{.kind = Kind::sync, .now = at(2), .pod = pod, .runtime = runtimeOf(app)};
  sync.runtime.podIP = "192.0.2.2";
  CHECK(holds(cached(sync), "Ready"));
  CHECK_FALSE(holds(cached({.kind = Kind::readiness, .pod = pod, .containerID = "c1"}), "Ready"));
  CHECK(
      cached({.kind = Kind::startup, .pod = pod, .containerID = "c1"}).container("app")->started ==
      false);
  sync.eviction = {"Evicted", "disk", true};
  CHECK(cached(sync).reason == "Evicted");
  CHECK(cached({.kind = Kind::terminate, .pod = pod}).container("app")->state.exitCode == 137);

  CHECK(exchange(session, {.kind = Kind::wake, .uid = "u", .node = {true, false}}).request ==
        Request{Request::Verb::get, "shop", "web"});
  CHECK(answer(ApiOutcome::ok).request->status.phase == Phase::pending);
  CHECK_FALSE(answer(ApiOutcome::conflict).request);

  exchange(session, {.kind = Kind::periodic, .pod = pod, .uid = "u", .node = {false, true}});
  const Request patch = answer(ApiOutcome::ok).request.value();
  CHECK(patch.resourceVersion == "1");
  pod.status = patch.status;
  CHECK(answer(ApiOutcome::ok).request == Request{Request::Verb::remove, "shop", "web", "u"});
  CHECK(answer(ApiOutcome::ok).statuses.empty());
}

TEST_CASE("reset and removeOrphans forget") {
  Session session;
  const Call set{.kind = Kind::set, .pod = makePod(), .status = {.phase = Phase::failed}};
  CHECK(exchange(session, set).statuses.at("u").phase == Phase::failed);
  CHECK(exchange(session, {.kind = Kind::removeOrphans, .keep = {"u"}}).statuses.size() == 1);
  Session copy = session;
  CHECK(exchange(copy, {.kind = Kind::removeOrphans}).statuses.empty());
  CHECK(exchange(session, {.kind = Kind::wake, .uid = "u"}).request);
  CHECK(exchange(session, {.kind = Kind::reset}).statuses.empty());
  CHECK_THROWS_AS(session.handle({.kind = Kind::reply, .uid = "u"}), std::logic_error);
}

TEST_CASE("a response may lack preconditions and have unknown fields") {
  const Response response = decodeResponse(
      R"({"statuses":{},"debug":1,"request":{"verb":"patch","namespace":"n","name":"p","status":{}}})");
  CHECK(response.request == Request{Request::Verb::patch, "n", "p"});
}

TEST_CASE("decoding names the field at fault") {
  CHECK_THROWS_WITH_AS(decodeCall(R"({"call":"wake"})"), "now: missing", InputError);
  CHECK_THROWS_WITH_AS(
      decodeCall(R"({"call":"wake","now":"2026-01-01T00:00:00Z","uid":"u","node":{}})"),
      "node.couldHaveRunningContainers: missing", InputError);
  CHECK_THROWS_WITH_AS(decodeResponse(R"({"statuses":{"u":{"phase":1}}})"),
                       "statuses.u.phase: expected a string, found 1", InputError);
  CHECK_THROWS_WITH_AS(decodeResponse(encodeError("no")), "the status manager reports: no",
                       InputError);
}

TEST_CASE("serve answers every line, and carries on after a bad one") {
  std::istringstream in(join({"[]", encode(Call{.version = 2}),
                              encode(Call{.kind = Kind::reply, .uid = "u"}), encode(Call{})},
                             "\n"));
  std::ostringstream out;
  CHECK(serve(in, out) == 3);
  CHECK(out.str() == R"({"error":"line 1: expected a JSON object, found a list"}
{"error":"line 2: version: 2 is not supported; use 1"}
{"error":"line 3: StatusCore::reply: no send is in flight for the pod 'u'"}
{"request":null,"statuses":{},"version":1}
)");
}
