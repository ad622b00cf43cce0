// Containers that run again, with and without a cause.
#include "story.hpp"

using namespace podproof;
using namespace podproof::audit;

namespace {

/// What the kubelet shows for a container that RestartAllContainers has removed.
void removeForRestart(kube::ContainerStatus& status) {
  status.state = {.kind = StateKind::waiting, .reason = "RestartingAllContainers"};
  status.lastState = {StateKind::terminated, 137, "RestartingAllContainers"};
  status.ready = false;
  status.started = false;
  ++status.restartCount;
}

Story& withRuleFor88(Story& story) {
  story.pod.containers[0].restartRules = {{.restartsAll = true, .exitCodes = {88}}};
  return story;
}

}  // namespace

TEST_CASE("an ephemeral container runs once, whatever the pod's policy and rules") {
  Story story;
  withRuleFor88(story).showQuiet();
  kube::ContainerStatus& debug = story.addEphemeral();
  story.showQuiet();
  SUBCASE("it exits for good") {
    debug.state = {StateKind::terminated, 1, "Error", "debug", start, start};
    CHECK(story.showLater() == "");
  }
  SUBCASE("a new ID") {
    story.rerun(debug, 1);
    CHECK(story.show() == "error never-means-no-restart");
  }
  SUBCASE("only the count") {
    debug.restartCount = 1;
    CHECK(story.show() == "warning restart-count-accurate");
  }
  SUBCASE("only the last state") {
    debug.lastState = {StateKind::terminated, 1, "Error", "earlier", start - 9, start - 5};
    CHECK(story.show() == "warning never-means-no-restart");
    story.showQuiet();
  }
  SUBCASE("it is shown as new") {
    debug = {.name = "debug", .state = {.kind = StateKind::waiting}};
    CHECK(story.show() == "warning no-reset-to-waiting");
  }
  SUBCASE("its entry vanishes") {
    story.pod.ephemeralContainerStatuses.clear();
    CHECK(story.show() == "warning container-statuses-kept");
  }
  SUBCASE("it outlives the pod") {
    story.exit(0);
    story.pod.phase = Phase::succeeded;
    CHECK(story.show() == "warning terminal-implies-stopped");
  }
}

TEST_CASE("a snapshot shows a second run, unless the spec has changed") {
  Story story(RestartPolicy::never);
  story.rerun(story.app(), 1);
  std::string expected = "warning never-means-no-restart";
  SUBCASE("by its count") { story.app().lastState = {}; }
  SUBCASE("by its last state") { story.app().restartCount = 0; }
  SUBCASE("in a later generation") {
    story.pod.generation = 2;
    expected = "note never-means-no-restart";
  }
  CHECK(story.show() == expected);
  story.showQuiet();
}

TEST_CASE("a change of the spec pays for one restart") {
  Story story;
  kube::Container& spec = story.pod.containers[0];
  spec.restartPolicy = RestartPolicy::never;
  story.showQuiet();
  std::string expected;
  SUBCASE("an image") { spec.image = "v2"; }
  SUBCASE("a resize that restarts") {
    spec.resizePolicy = {{"cpu", "RestartContainer"}};
    spec.resources.cpuLimit = "2";
  }
  SUBCASE("a resize that does not") {
    spec.resources.cpuLimit = "2";
    expected = "error never-means-no-restart";
  }
  story.showQuiet();
  story.rerun(story.app(), 0);
  CHECK(story.show() == expected);
  story.showQuiet();
  story.rerun(story.app(), 0);
  CHECK(story.show() == "error never-means-no-restart");
}

TEST_CASE("a restart between two events needs a cause too") {
  const auto rerun = [](RestartPolicy policy, int code) {
    Story story(policy);
    story.pod.containers[0].restartRules = {{.exitCodes = {42}}};
    story.showQuiet();
    story.rerun(story.app(), code);
    return story.show();
  };
  CHECK(rerun(RestartPolicy::never, 42) == "");
  CHECK(rerun(RestartPolicy::never, 1) == "warning restart-has-cause");
  // A liveness probe may have stopped it.
  CHECK(rerun(RestartPolicy::onFailure, 0) == "");

  Story story(RestartPolicy::onFailure);
  story.exit(0);
  story.showQuiet();
  story.restart("second");
  story.exit(0);
  CHECK(story.show() == "warning restart-has-cause");
}

TEST_CASE("an init container that has succeeded runs again only in a new sandbox") {
  Story story;
  kube::ContainerStatus& init = story.addInit("init", -9, -6);
  std::string expected = "warning restart-has-cause";
  SUBCASE("under the pod's policy") {}
  SUBCASE("under its own Never") {
    story.pod.initContainers[0].restartPolicy = RestartPolicy::never;
    expected = "error never-means-no-restart";
  }
  story.showQuiet();
  const auto runInit = [&] {
    story.rerun(init, 0);
    init.state = {StateKind::terminated, 0, "Completed", init.containerID, story.pod.writtenAt,
                  story.pod.writtenAt};
  };
  runInit();
  story.rerun(story.app(), 137);
  CHECK(story.show() == "");
  runInit();
  CHECK(story.show() == expected);
}

TEST_CASE("RestartAllContainers restarts everything, after an exit that a rule names") {
  Story story(RestartPolicy::never);
  kube::ContainerStatus& init = story.addInit("init", -9, -6);
  kube::ContainerStatus& peer = story.addRunning("peer");
  withRuleFor88(story).showQuiet();
  SUBCASE("a peer restarts alone") {
    story.rerun(peer, 1);
    CHECK(story.show() == "error never-means-no-restart");
  }
  SUBCASE("another exit") {
    story.exit(1);
    story.set("AllContainersRestarting", true);
    CHECK(story.show() == "warning restart-has-cause");
  }
  SUBCASE("that exit") {
    story.exit(88);
    story.set("AllContainersRestarting", true);
    story.showQuiet();
    SUBCASE("it never ends") { CHECK(story.showLater() == "warning restart-all-completes"); }
    SUBCASE("it spares a container") {
      removeForRestart(story.app());
      story.set("AllContainersRestarting", false);
      CHECK(story.show() == "warning restart-all-completes");
    }
    SUBCASE("the pod initializes again, for however long") {
      for (kube::ContainerStatus* status : {&init, &story.app(), &peer}) removeForRestart(*status);
      story.set("AllContainersRestarting", false);
      story.showQuiet();
      init.state = {.kind = StateKind::running, .startedAt = start};
      init.containerID = "again";
      story.pod.phase = Phase::pending;
      CHECK(story.show() == "note no-return-to-pending");
      CHECK(story.showLater() == "");
    }
  }
}
