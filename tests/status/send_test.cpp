#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>

#include "builders.hpp"

using namespace podproof;
using namespace podproof::test;
using Verb = ApiRequest::Verb;

namespace {

/// A core that has cached Running, and the API object, which still says Pending.
struct Writer {
  StatusCore core;
  Pod api = makePod();

  Writer() { sync(core, api, runtimeOf(running())); }

  std::optional<ApiRequest> ok(Time now = at(0)) {
    return core.reply("u", ApiOutcome::ok, &api, now);
  }
  std::optional<ApiRequest> fail(ApiOutcome outcome) {
    return core.reply("u", outcome, nullptr, at(0));
  }
  /// Answers the GET and any PATCH. Returns what follows them.
  std::optional<ApiRequest> finish() {
    auto request = ok();
    if (!request || request->verb != Verb::patch) return request;
    api.status = request->merged;
    return ok();
  }
  std::optional<ApiRequest> send(bool couldRun = false) {
    REQUIRE(core.wake("u", couldRun));
    return finish();
  }
  void evict() {
    core.setStatus(api, withEviction(*core.status("u"), {"Evicted", "disk", true}), at(0));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Writer, "a version is sent once, by a GET and a PATCH with both preconditions") {
  CHECK(core.wake("u", true) == ApiRequest{Verb::get, "shop", "web"});
  CHECK_FALSE(core.wake("u", true));
  api.metadata.resourceVersion = "7";
  CHECK(ok() == ApiRequest{Verb::patch, "shop", "web", "u", "7", api.status, *core.status("u")});
  CHECK_FALSE(ok());
  CHECK_FALSE(core.wake("u", true));
}

TEST_CASE_FIXTURE(Writer, "a failed send leaves the version unsent") {
  for (const ApiOutcome outcome : {ApiOutcome::notFound, ApiOutcome::conflict, ApiOutcome::error}) {
    REQUIRE(core.wake("u", true));
    CHECK_FALSE(fail(outcome));
    REQUIRE(core.wake("u", true));
    REQUIRE(ok());
    CHECK_FALSE(fail(outcome));
  }
  CHECK(core.wake("u", true));
}

TEST_CASE_FIXTURE(Writer, "a send carries its snapshot, and a later version stays unsent") {
  core.wake("u", true);
  SUBCASE("with the status cached throughout") {}
  SUBCASE("with the status dropped meanwhile") { core.removeOrphans({}); }
  sync(core, api, runtimeOf(exited(1)));
  finish();
  CHECK(api.status.phase == Phase::running);
  CHECK(core.wake("u", false));
}

TEST_CASE_FIXTURE(Writer, "pods have independent sends, and only orphans are dropped") {
  Pod other = makePod();
  other.metadata.uid = "v";
  sync(core, other, {});
  CHECK(core.wake("u", true));
  CHECK(core.wake("v", true));
  core.removeOrphans({"v"});
  finish();
  CHECK(core.uids() == std::vector<std::string>{"v"});
}

TEST_CASE_FIXTURE(Writer, "a pod that was recreated under the same name is left alone") {
  api.metadata.uid = "new";
  send();
  CHECK(api.status.phase == Phase::pending);
  CHECK(core.uids().empty());
}

TEST_CASE_FIXTURE(Writer, "a static pod's status goes to its mirror, which is never deleted") {
  api.metadata.isStatic = true;
  sync(core, api, runtimeOf(exited(0)));
  core.terminate(api, at(0));
  api = deleted(api);
  api.metadata.uid = "mirror";
  api.metadata.isMirror = true;
  CHECK_FALSE(send());
  CHECK(api.status.phase == Phase::succeeded);
}

TEST_CASE_FIXTURE(Writer, "a terminal phase is held while containers could run") {
  send();
  evict();
  send(true);
  CHECK(api.status.phase == Phase::running);
  CHECK(api.status.reason.empty());
  CHECK_FALSE(api.status.condition("DisruptionTarget"));
  CHECK_FALSE(core.wake("u", false));

  REQUIRE(core.periodic("u", &api, false));
  finish();
  CHECK(api.status.reason == "Evicted");
  CHECK(holds(api.status, "DisruptionTarget"));
  CHECK(api.status.condition("Ready")->reason == "PodFailed");
  CHECK_FALSE(holds(api.status, "ContainersReady"));
}

TEST_CASE_FIXTURE(Writer, "the API's terminal phase is kept, and a second send writes nothing") {
  api.status = {.phase = Phase::failed, .reason = "NodeLost", .message = "gone"};
  send();
  CHECK(api.status.phase == Phase::failed);
  CHECK(api.status.reason == "NodeLost");
  CHECK(api.status.message == "gone");
  CHECK_FALSE(holds(api.status, "Ready"));
  REQUIRE(core.periodic("u", &api, true));
  CHECK_FALSE(ok(at(10)));
}

TEST_CASE_FIXTURE(Writer, "the conditions of others come from the fetched pod") {
  api.status.conditions = {{.type = "lb", .status = ConditionStatus::isTrue}};
  send();
  CHECK(holds(api.status, "lb"));
  CHECK_FALSE(core.periodic("u", &api, true));
}

TEST_CASE_FIXTURE(Writer, "drift is repaired, and a failed repair is retried on a wake-up") {
  send();
  std::ranges::find(api.status.conditions, "Ready", &Condition::type)->status =
      ConditionStatus::isFalse;
  CHECK_FALSE(core.periodic("u", nullptr, true));
  REQUIRE(core.periodic("u", &api, true));
  fail(ApiOutcome::error);
  send();
  CHECK(holds(api.status, "Ready"));
}

TEST_CASE_FIXTURE(Writer, "deletion needs a deleted, terminal pod and a finished snapshot") {
  api = deleted(api);
  sync(core, api, runtimeOf(exited(0)));
  core.wake("u", false);
  core.terminate(api, at(0));
  CHECK_FALSE(finish());
  CHECK(api.status.phase == Phase::succeeded);

  sync(core, api, runtimeOf(exited(0)));  // it stays finished
  std::ranges::reverse(api.status.conditions);
  core.wake("u", false);
  CHECK(ok() == ApiRequest{Verb::remove, "shop", "web", "u"});  // the patch is empty
  fail(ApiOutcome::error);
  CHECK_FALSE(core.wake("u", false));
  REQUIRE(core.periodic("u", &api, false));
  REQUIRE(ok());
  CHECK_FALSE(core.reply("u", ApiOutcome::ok, nullptr, at(0)));
  CHECK(core.uids().empty());
}

TEST_CASE_FIXTURE(Writer, "a finished pod is not deleted while its phase is held, or unasked") {
  core.terminate(api, at(0));
  SUBCASE("held") {
    api = deleted(api);
    CHECK_FALSE(send(true));
  }
  SUBCASE("unasked") { CHECK_FALSE(send(false)); }
}

TEST_CASE_FIXTURE(Writer, "a reply out of turn is the caller's error") {
  CHECK_THROWS_WITH_AS(ok(), "StatusCore::reply: no send is in flight for the pod 'u'",
                       std::logic_error);
  core.wake("u", true);
  CHECK_THROWS_AS(core.reply("u", ApiOutcome::ok, nullptr, at(0)), std::logic_error);
  CHECK(ok());
}
