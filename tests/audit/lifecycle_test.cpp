// Hooks, grace periods, OOM kills, generations and scheduling gates.
#include <utility>

#include "story.hpp"

using namespace podproof;
using namespace podproof::audit;

TEST_CASE("a deleted pod's container has its grace period, and no more") {
  const auto stops = [](kube::Time after, int code) {
    Story story;
    story.remove(30);
    story.showQuiet();
    story.wait(after);
    story.exit(code);
    return story.show();
  };
  CHECK(stops(1, 0) == "");
  CHECK(stops(32, 0) == "");
  CHECK(stops(1, 137) == "note grace-period-respected");
  CHECK(stops(30, 137) == "note grace-period-respected");
  CHECK(stops(60, 0) == "note grace-period-respected");
  CHECK(stops(300, 0) == "warning grace-period-respected");
}

TEST_CASE("a failed postStart hook is no success") {
  Story story(RestartPolicy::onFailure);
  story.pod.containers[0].postStart.emplace();
  story.hold("ContainerCreating");
  story.showQuiet();
  story.run("first");
  std::string expected;
  SUBCASE("it returned") { story.showQuiet(); }
  SUBCASE("the container was never shown running") { expected = "note post-start-failure-shown"; }
  SUBCASE("the failure was shown") {
    story.exit(0);
    story.app().lastState = story.app().state;
    story.hold("PostStartHookError", "first");
    story.showQuiet();
    expected = "warning post-start-failure-shown";
  }
  story.exit(0);
  story.pod.phase = Phase::succeeded;
  CHECK(story.show() == expected);
}

TEST_CASE("an OOM kill is a failure, and stays one") {
  Story story;
  story.showQuiet();
  SUBCASE("with 137") {
    story.exit(137);
    story.app().state.reason = "OOMKilled";
    story.showQuiet();
    story.app().state.reason = "Error";
  }
  SUBCASE("with 0, in the last state") {
    story.rerun(story.app(), 0);
    story.app().lastState.reason = "OOMKilled";
  }
  CHECK(story.show() == "warning exit-code-truthful");
  story.showQuiet();
}

TEST_CASE("generations only rise, and the observed one follows") {
  const auto change = [](int generation, int observed) {
    Story story;
    story.pod.generation = 3;
    story.pod.observedGeneration = 2;
    story.showQuiet();
    story.pod.generation = generation;
    story.pod.observedGeneration = observed;
    return story.show();
  };
  CHECK(change(4, 3) == "");
  CHECK(change(3, 1) == "warning generation-consistent");
  CHECK(change(3, 4) == "warning generation-consistent");
  CHECK(change(2, 2) == "error generation-consistent");
}

TEST_CASE("a scheduling gate holds the pod until it is removed") {
  Story story;
  const std::vector<kube::ContainerStatus> statuses =
      std::exchange(story.pod.containerStatuses, {});
  story.pod.phase = Phase::pending;
  story.pod.conditions.clear();
  story.pod.nodeName.clear();
  story.pod.schedulingGates = {{"quota"}, {"topology"}};
  story.showQuiet();
  story.pod.schedulingGates.pop_back();
  story.showQuiet();
  std::string expected = "error scheduling-gates-respected";
  SUBCASE("bound") { story.pod.nodeName = "node"; }
  SUBCASE("started") { story.pod.containerStatuses = statuses; }
  SUBCASE("a gate is back") { story.pod.schedulingGates.push_back({"topology"}); }
  SUBCASE("a gate is back in place of another") { story.pod.schedulingGates = {{"topology"}}; }
  SUBCASE("released") {
    story.pod.schedulingGates.clear();
    story.pod.nodeName = "node";
    expected = "";
  }
  CHECK(story.show() == expected);
}

TEST_CASE("an ended pod may lose the address of a sandbox that is gone") {
  Story story(RestartPolicy::never);
  story.pod.podIP = "192.0.2.1";
  story.exit(0);
  story.pod.phase = Phase::succeeded;
  story.set("PodReadyToStartContainers", false);
  story.showQuiet();
  SUBCASE("none") {
    story.pod.podIP.clear();
    CHECK(story.show() == "note pod-ip-stable");
  }
  SUBCASE("another") {
    story.pod.podIP = "192.0.2.2";
    CHECK(story.show() == "warning pod-ip-stable");
  }
}
