#include <doctest/doctest.h>

#include <algorithm>

#include "builders.hpp"

using namespace podproof;
using namespace podproof::test;

TEST_CASE("the start time is set once, and a transition time when the value changes") {
  StatusCore core;
  sync(core, makePod(), {}, at(1));
  sync(core, makePod(), runtimeOf(running()), at(2));
  CHECK(core.status("u")->startTime == at(1));
  CHECK(core.status("u")->condition("PodScheduled")->lastTransitionTime == at(1));
  CHECK(core.status("u")->condition("Ready")->lastTransitionTime == at(2));

  Pod shown = makePod();
  shown.status = *core.status("u");
  StatusCore restarted;
  sync(restarted, shown, runtimeOf(running()), at(3));
  CHECK(*restarted.status("u") == shown.status);
}

TEST_CASE("order, times and the conditions of others are no change, unless the pod is deleted") {
  StatusCore core;
  PodStatus same = sync(core, makePod(), runtimeOf(running()));
  std::ranges::reverse(same.conditions);
  same.conditions[0].lastProbeTime = at(9);
  same.conditions.push_back({.type = "lb"});
  same.conditions.push_back({.type = "example.com/other"});
  CHECK_FALSE(core.setStatus(makePod(), same, at(5)));
  CHECK(core.setStatus(deleted(makePod()), same, at(5)));
  same.conditions[0].reason = "Other";
  CHECK(core.setStatus(makePod(), same, at(5)));
}

TEST_CASE("a terminated container comes back only if it may restart") {
  const auto revives = [](const Pod& pod, std::int32_t code) {
    StatusCore core;
    sync(core, pod, runtimeOf(exited(code)));
    sync(core, pod, runtimeOf(running()));
    return core.status("u")->container("app")->state.isRunning();
  };
  CHECK_FALSE(revives(makePod(RestartPolicy::never), 1));
  CHECK_FALSE(revives(makePod(RestartPolicy::onFailure), 0));
  CHECK(revives(makePod(RestartPolicy::onFailure), 1));
  CHECK(revives(makePod(RestartPolicy::always), 0));
  Pod ruled = makePod();
  ruled.spec.containers[0].restartPolicy = RestartPolicy::never;
  ruled.spec.containers[0].restartPolicyRules = {{RestartRule::Operator::in, {42}}};
  CHECK(revives(ruled, 42));
  CHECK_FALSE(revives(ruled, 1));
}

TEST_CASE("a sidecar may come back under Never, and a plain init container may not") {
  const auto revives = [](const Pod& pod) {
    StatusCore core;
    sync(core, pod, runtimeOf({}, exited(0)));
    sync(core, pod, runtimeOf({}, running()));
    return core.status("u")->container("init")->state.isRunning();
  };
  CHECK(revives(withInit(makePod(), RestartPolicy::always)));
  CHECK_FALSE(revives(withInit(makePod())));
}

TEST_CASE("a status that revives a finished container is refused whole") {
  const Pod pod = withInit(makePod());
  for (const bool init : {false, true}) {
    StatusCore core;
    PodStatus status = sync(core, pod, runtimeOf(exited(0), exited(0)));
    (init ? status.initContainerStatuses : status.containerStatuses)[0].state = {
        .kind = ContainerState::Kind::running};
    status.podIP = "10.0.0.1";
    CHECK_FALSE(core.setStatus(pod, status, at(1)));
    CHECK(core.status("u")->podIP.empty());
  }
}

// `reference` never makes such a status, so difftest cannot tell.
TEST_CASE("the pod's policy Always excuses a restart that the container's own forbids") {
  Pod pod = makePod(RestartPolicy::always);
  pod.spec.containers[0].restartPolicy = RestartPolicy::never;
  StatusCore core;
  PodStatus status = sync(core, pod, runtimeOf(exited(0)));
  status.containerStatuses[0].state = {.kind = ContainerState::Kind::running};
  CHECK(core.setStatus(pod, status, at(1)));
}

TEST_CASE("an init container that runs again does not hold up the rest of the status") {
  const Pod pod = withInit(makePod(RestartPolicy::onFailure));
  StatusCore core;
  sync(core, pod, runtimeOf(running(), exited(0)));
  sync(core, pod, runtimeOf(exited(137), running()));
  CHECK(core.status("u")->container("init")->state.isTerminated());
  CHECK(core.status("u")->container("app")->state.exitCode == 137);
}

TEST_CASE("a probe result changes one flag of a known instance") {
  const Pod pod = makePod();
  StatusCore core;
  CHECK_FALSE(core.setReadiness(pod, "c1", false, at(0)));
  sync(core, pod, {});
  CHECK_FALSE(core.setReadiness(pod, "", true, at(0)));
  sync(core, pod, runtimeOf(running()));
  CHECK_FALSE(core.setReadiness(pod, "c0", false, at(1)));
  CHECK_FALSE(core.setReadiness(pod, "c1", true, at(1)));
  CHECK(core.setStartup(pod, "c1", false, at(1)));
  CHECK(core.status("u")->container("app")->started == false);
  CHECK(holds(*core.status("u"), "Ready"));
  CHECK(core.setReadiness(pod, "c1", false, at(2)));
  CHECK_FALSE(holds(*core.status("u"), "ContainersReady"));
  CHECK(core.status("u")->condition("Ready")->lastTransitionTime == at(2));
}

TEST_CASE("terminate starts from the cache, and never invents a success") {
  StatusCore core;
  SUBCASE("an exit that was seen stays") {
    sync(core, makePod(), runtimeOf(exited(0)));
    core.terminate(makePod(), at(1));
    CHECK(core.status("u")->phase == Phase::succeeded);
    CHECK(core.status("u")->container("app")->state.exitCode == 0);
  }
  SUBCASE("any other is 137") {
    sync(core, makePod(), {});
    core.terminate(makePod(), at(1));
    CHECK(core.status("u")->phase == Phase::failed);
    CHECK(core.status("u")->container("app")->state.exitCode == 137);
  }
}

TEST_CASE("terminate leaves waiting the containers that were never reached") {
  Pod pod = withInit(makePod());
  pod.spec.initContainers.push_back({.name = "second"});
  StatusCore core;
  pod.status = sync(core, pod, {});
  core.terminate(pod, at(1));
  CHECK(core.status("u")->container("init")->state.exitCode == 137);
  CHECK(core.status("u")->container("second")->state.isWaiting());
  CHECK(core.status("u")->container("app")->state.isWaiting());
}

TEST_CASE("terminate ends the app containers of a pod whose last init container succeeded") {
  Pod pod = withInit(makePod());
  StatusCore core;
  pod.status = sync(core, pod, runtimeOf({}, exited(0)));
  core.terminate(pod, at(1));
  CHECK(core.status("u")->container("app")->state.exitCode == 137);
}

TEST_CASE("entries are sorted, and termination messages are cut between characters") {
  Pod pod = makePod();
  pod.spec.containers.push_back({.name = "aardvark"});
  RuntimeContainer talkative = exited(1);
  talkative.instances[0].message = std::string(6 * 1024 - 1, 'x') + "é";
  StatusCore core;
  sync(core, pod, runtimeOf(talkative));
  CHECK(core.status("u")->containerStatuses[0].name == "aardvark");
  CHECK(core.status("u")->container("app")->state.message.size() == 6 * 1024 - 1);
}
