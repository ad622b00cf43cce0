// Starts and requests that stay pending, each beside one that does not.
#include <utility>

#include "story.hpp"

using namespace podproof;
using namespace podproof::audit;

TEST_CASE("a start that does not come is a warning only if no attempt can be under way") {
  const auto held = [](const char* reason, const char* id) {
    Story story;
    story.pod.phase = Phase::pending;
    story.hold(reason, id);
    return story.showLater();
  };
  CHECK(held("", "first") == "warning eventually-started");
  CHECK(held("RunContainerError", "first") == "warning eventually-started");
  CHECK(held("CreateContainerError", "") == "note eventually-started");
  CHECK(held("ContainerCreating", "") == "note eventually-started");
  CHECK(held("ImagePullBackOff", "") == "");
}

TEST_CASE("each attempt to start begins the wait anew") {
  Story story;
  story.pod.phase = Phase::pending;
  for (const char* id : {"first", "second", "third"}) {
    story.hold("RunContainerError", id);
    CHECK(story.show() == "");
    story.wait(310);
  }
}

TEST_CASE("only the container whose turn has come is late") {
  Story story;
  story.pod.phase = Phase::pending;
  story.hold("PodInitializing");
  kube::ContainerStatus& init = story.addInit("init", 0, 0);
  SUBCASE("behind an init container") {
    init.state = {.kind = StateKind::running, .startedAt = start};
    CHECK(story.showLater() == "");
  }
  SUBCASE("a sidecar that was created") {
    story.pod.initContainers[0].restartPolicy = RestartPolicy::always;
    init = {.name = "init", .state = {.kind = StateKind::waiting}, .containerID = "init"};
    CHECK(story.showLater() == "warning eventually-started");
  }
  SUBCASE("in a pod without a node") {
    story.pod.nodeName.clear();
    story.pod.initContainerStatuses.clear();
    story.pod.containerStatuses.clear();
    CHECK(story.showLater() == "");
  }
}

TEST_CASE("a snapshot dates a wait by the last write of the status") {
  Story story;
  story.hold("RunContainerError", "first");
  story.pod.statusWrittenAt = start;
  story.wait(3600);
  CHECK(story.show() == "warning eventually-started");
}

TEST_CASE("a restart is late from when the init containers are done") {
  Story story;
  story.exit(255);
  story.app().state.reason = "Unknown";
  story.pod.phase = Phase::pending;
  kube::ContainerStatus& init = story.addInit("init", 1, 3000);
  const kube::ContainerState done =
      std::exchange(init.state, {.kind = StateKind::running, .startedAt = start + 1});
  init.containerID = "init";
  story.showQuiet();
  story.wait(3000);
  init.state = done;
  SUBCASE("an event tells the time") { CHECK(story.showLater() == "warning eventually-restarted"); }
  SUBCASE("only the deletion does") {
    story.showQuiet();
    story.wait(3600);
    story.remove(30);
    CHECK(story.show() == "warning eventually-restarted");
  }
}

TEST_CASE("a resize that lasts is a warning unless it says why") {
  const auto stalled = [](const char* resize, const char* condition, const char* reason) {
    Story story;
    story.pod.containers[0].resources.cpuRequest = story.app().resources.cpuRequest = "1";
    story.showQuiet();
    story.pod.containers[0].resources.cpuRequest = "2";
    story.pod.resize = resize;
    story.set(condition, true, reason);
    return story.showLater();
  };
  CHECK(stalled("InProgress", "Other", "") == "warning eventually-resized");
  CHECK(stalled("Proposed", "Other", "") == "warning eventually-resized");
  CHECK(stalled("Deferred", "Other", "") == "note eventually-resized");
  CHECK(stalled("", "PodResizeInProgress", "") == "warning eventually-resized");
  CHECK(stalled("", "PodResizeInProgress", "Error") == "note eventually-resized");
  CHECK(stalled("", "PodResizePending", "Infeasible") == "note eventually-resized");
  CHECK(stalled("", "Other", "") == "note eventually-resized");
}

TEST_CASE("resizes that follow each other, or end in rounded values, are not late") {
  Story story;
  story.app().resources.cpuRequest = "2m";
  story.set("PodResizeInProgress", true);
  for (const char* cpu : {"3", "4", "1m"}) {
    story.pod.containers[0].resources.cpuRequest = cpu;
    story.showQuiet();
    story.wait(300);
  }
  story.app().resources.cpuRequest = "10m";
  story.set("PodResizeInProgress", false);
  CHECK(story.showLater() == "");
}

TEST_CASE("a changed image replaces the running container") {
  Story story;
  story.showQuiet();
  story.pod.containers[0].image = "v2";
  story.showQuiet();
  std::string expected;
  SUBCASE("never") { expected = "warning image-eventually-applied"; }
  SUBCASE("at once") { story.rerun(story.app(), 0); }
  SUBCASE("the change is taken back") { story.pod.containers[0].image = "v1"; }
  CHECK(story.showLater() == expected);
}

TEST_CASE("without managedFields, a change of the spec is not as old as the status") {
  Story story;
  story.pod.writtenAt = 0;
  story.showQuiet();
  story.pod.containers[0].image = "v2";
  story.showQuiet();
  story.pod.conditions.push_back({"Other", true, "", start + 9000});
  story.showQuiet();
  story.pod.conditions.back().lastTransitionTime += 9000;
  CHECK(story.show() == "warning image-eventually-applied");
}

TEST_CASE("an added ephemeral container gets a status") {
  Story story;
  story.showQuiet();
  story.addEphemeral();
  std::string expected;
  SUBCASE("it does") {}
  SUBCASE("it does not") {
    story.pod.ephemeralContainerStatuses.clear();
    expected = "warning eventually-started";
  }
  CHECK(story.showLater() == expected);
}

TEST_CASE("observedGeneration catches up while the pod lives") {
  Story story(RestartPolicy::never);
  story.pod.generation = 2;
  story.pod.observedGeneration = 1;
  std::string expected;
  SUBCASE("it stays behind") { expected = "warning generation-eventually-observed"; }
  SUBCASE("it is there") { story.pod.observedGeneration = 2; }
  SUBCASE("the kubelet has no such field") { story.pod.observedGeneration = 0; }
  SUBCASE("the pod has ended") {
    story.exit(0);
    story.pod.phase = Phase::succeeded;
  }
  CHECK(story.showLater() == expected);
}

TEST_CASE("an eviction deletes the pod, which keeps its DisruptionTarget") {
  Story story;
  story.showQuiet();
  story.set("DisruptionTarget", true, "EvictionByEvictionAPI");
  story.showQuiet();
  SUBCASE("no deletion") { CHECK(story.showLater() == "warning disruption-target-accurate"); }
  SUBCASE("it is taken back") {
    story.set("DisruptionTarget", false);
    CHECK(story.showLater() == "");
  }
  SUBCASE("it is lost") {
    story.remove(30);
    story.showQuiet();
    story.pod.conditions.pop_back();
    CHECK(story.show() == "warning disruption-target-accurate");
  }
}

TEST_CASE("a sandbox comes before its containers, and they do not outlive it for long") {
  Story story;
  story.hold("ImagePullBackOff");
  story.set("PodReadyToStartContainers", false, "PodSandboxNotReady");
  story.showQuiet();
  SUBCASE("it is never shown") {
    story.run("first");
    CHECK(story.show() == "note sandbox-condition-accurate");
    CHECK(story.showLater() == "warning sandbox-condition-accurate");
  }
  SUBCASE("it is shown early") {
    story.set("PodReadyToStartContainers", true);
    CHECK(story.showLater() == "");
    story.run("first");
    CHECK(story.showLater() == "");
  }
}

TEST_CASE("after a reboot, a container's own Never can freeze the status") {
  Story story;
  story.pod.containers[0].restartPolicy = RestartPolicy::never;
  kube::ContainerStatus& peer = story.addRunning("peer");
  story.exit(255);
  story.app().state.reason = "Unknown";
  peer = story.app();
  peer.name = "peer";
  story.set("PodReadyToStartContainers", false);
  story.showQuiet();
  story.set("PodReadyToStartContainers", true);
  REQUIRE(story.show() == "note status-eventually-matches-runtime");
  story.wait(60);
  SUBCASE("it does") { CHECK(story.show() == "warning status-eventually-matches-runtime"); }
  SUBCASE("only the other container restarts") {
    story.rerun(peer, 255);
    CHECK(story.show() == "");
  }
}
