// The cases that no recording or bug report shows, each beside its nearest legal neighbour.
#include "story.hpp"

using namespace podproof;
using namespace podproof::audit;

TEST_CASE("the table of rules is in the order of their enumeration") {
  REQUIRE(ruleTable().size() == ruleCount);
  for (const RuleInfo& rule : ruleTable()) CHECK(infoOf(rule.id).name == rule.name);
}

TEST_CASE("a lasting fault is reported once, and again if it returns") {
  Story story;
  story.pod.phase = Phase::unknown;
  CHECK(story.show() == "warning phase-never-unknown");
  CHECK(story.show() == "");
  story.pod.phase = Phase::running;
  story.showQuiet();
  story.pod.phase = Phase::unknown;
  CHECK(story.show() == "warning phase-never-unknown");
}

TEST_CASE("an exit code is final") {
  Story story(kube::RestartPolicy::never);
  story.exit(1);
  story.showQuiet();
  SUBCASE("it becomes 0") {
    story.exit(0);
    CHECK(story.show() == "error no-false-success");
  }
  SUBCASE("it becomes another failure") {
    story.exit(2);
    CHECK(story.show() == "warning exit-code-truthful");
  }
  SUBCASE("its reason denies it") {
    story.app().state.reason = "Completed";
    CHECK(story.show() == "warning exit-code-truthful");
  }
  SUBCASE("the pod succeeds anyway") {
    story.pod.phase = Phase::succeeded;
    CHECK(story.show() == "error succeeded-means-all-exited-zero");
  }
  SUBCASE("the pod never fails") {
    story.wait(100);
    story.showQuiet();
    story.wait(100);
    CHECK(story.show() == "warning eventually-terminal");
  }
}

TEST_CASE("only a policy, a rule or a new image restarts a container") {
  Story story(kube::RestartPolicy::never);
  story.showQuiet();
  story.exit(42);
  std::string expected;
  SUBCASE("nothing") {
    expected = "error terminated-stays-terminated, error never-means-no-restart";
  }
  SUBCASE("its own policy") {
    story.pod.containers[0].restartPolicy = kube::RestartPolicy::onFailure;
  }
  SUBCASE("a rule for this code") { story.pod.containers[0].restartRules = {{.exitCodes = {42}}}; }
  SUBCASE("a rule for another code") {
    story.pod.containers[0].restartRules = {{.exitCodes = {1}}};
    expected = "error terminated-stays-terminated";
  }
  SUBCASE("a new image") { story.pod.containers[0].image = "v2"; }
  if (story.pod.containers[0].image == "v1") story.showQuiet();
  story.restart("second");
  CHECK(story.show() == expected);
}

TEST_CASE("a restart is counted once and leaves its last state") {
  Story story;
  story.showQuiet();
  story.exit(1);
  story.restart("second");
  std::string expected = "warning restart-count-accurate";
  SUBCASE("rightly") { expected = ""; }
  SUBCASE("not counted") { story.app().restartCount = 0; }
  SUBCASE("counted twice") { story.app().restartCount = 2; }
  SUBCASE("no last state") {
    story.app().lastState = {};
    expected = "warning restart-records-last-state";
  }
  SUBCASE("the last state of another run") {
    story.app().lastState.containerID = "older";
    expected = "warning restart-records-last-state";
  }
  CHECK(story.show() == expected);
}

TEST_CASE("removal without a terminal phase is an error only where one was promised") {
  const auto removal = [](const char* kubelet, bool stops, bool mirror) {
    Story story(kube::RestartPolicy::always, {model::Cluster(kubelet)});
    story.pod.mirror = mirror;
    story.remove(30);
    story.showQuiet();
    if (stops) story.exit(0);
    story.showQuiet();
    story.remove(0);
    return story.show();
  };
  CHECK(removal("1.27", true, false) == "error terminal-before-removal");
  CHECK(removal("1.26", true, false) == "note terminal-before-removal");
  CHECK(removal("1.27", false, false) == "");
  CHECK(removal("1.27", true, true) == "");
}

TEST_CASE("pod GC may fail a running pod, and the kubelet may not") {
  Story story;
  story.remove(30);
  story.showQuiet();
  story.pod.phase = Phase::failed;
  std::string expected;
  SUBCASE("an unknown writer gives no reason") {}
  SUBCASE("the controller manager") { story.pod.statusWriter = "kube-controller-manager"; }
  SUBCASE("the kubelet") {
    story.pod.statusWriter = "kubelet";
    expected = "error terminal-implies-stopped, error terminal-not-ready";
  }
  CHECK(story.show() == expected);
}

TEST_CASE("a running pod's fields and flags hold still") {
  Story story;
  story.pod.podIP = "192.0.2.1";
  story.showQuiet();
  std::string expected = "warning kubelet-restart-preserves-status";
  SUBCASE("start time") { story.pod.startTime += 1; }
  SUBCASE("readiness without a probe") { story.setReady(false); }
  SUBCASE("node") {
    story.pod.nodeName = "other";
    expected = "error node-name-immutable";
  }
  SUBCASE("address") {
    story.pod.podIP = "192.0.2.2";
    expected = "warning pod-ip-stable";
  }
  SUBCASE("deletion") {
    story.remove(30);
    story.showQuiet();
    story.pod.deletionGracePeriodSeconds.reset();
    expected = "error deletion-irreversible";
  }
  SUBCASE("deadline") {
    story.pod.activeDeadlineSeconds = 60;
    story.wait(600);
    expected = "warning eventually-terminal";
  }
  CHECK(story.show() == expected);
}

TEST_CASE("Ready needs its containers, probes and gates") {
  Story story;
  SUBCASE("a container has exited") {
    story.exit(1);
    story.pod.conditions[0].isTrue = true;
    CHECK(story.show() == "warning ready-matches-containers, warning ready-reflects-reality");
  }
  SUBCASE("the probe has not run") {
    story.pod.containers[0].readinessProbe = kube::Probe{.initialDelaySeconds = 10};
    CHECK(story.show() == "warning probe-gates-respected");
  }
  SUBCASE("the probe has run") {
    story.pod.containers[0].readinessProbe = kube::Probe{.initialDelaySeconds = 10};
    story.wait(10);
    story.setReady(true);
    CHECK(story.show() == "");
  }
  SUBCASE("a gate is closed") {
    story.pod.readinessGates = {"balancer"};
    story.pod.conditions[0].isTrue = false;
    story.showQuiet();
    story.pod.conditions[0].isTrue = true;
    CHECK(story.show() == "warning probe-gates-respected");
  }
}

TEST_CASE("Ready may stay False only while the node is away") {
  Story story;
  story.showQuiet();
  story.pod.conditions[0].isTrue = false;
  REQUIRE(story.show() == "note ready-matches-containers");
  story.wait(200);
  story.showQuiet();
  SUBCASE("a neighbour shows that the kubelet is back") {
    story.pod.uid = "neighbour";
    REQUIRE(story.show() == "note ready-matches-containers");
    story.setReady(true);
    story.showQuiet();
    story.wait(61);
    CHECK(story.show() == "warning ready-converges");
  }
  SUBCASE("the pod outlives the usual eviction") {
    story.wait(500);
    CHECK(story.show() == "warning ready-converges");
    CHECK(story.show() == "");
  }
}

TEST_CASE("the app starts after each init container, in every sandbox") {
  Story story;
  story.addInit("one", -9, -6);
  std::string expected = "warning init-order";
  SUBCASE("in order") {
    story.addInit("two", -5, -1);
    expected = "";
  }
  SUBCASE("overlapping") { story.addInit("two", -5, 3); }
  SUBCASE("skipped") { story.addInit("two", -50, -40); }
  SUBCASE("skipped after a reboot") {
    story.showQuiet();
    story.wait(100);
    story.exit(255);
    story.app().state.reason = "Unknown";
    story.restart("second");
  }
  CHECK(story.show() == expected);
}

TEST_CASE("time in a back-off counts from when the exit was shown") {
  Story story;
  story.showQuiet();
  story.exit(255);
  story.app().state.reason = "Unknown";
  story.wait(3600);
  story.showQuiet();
  story.wait(300);
  story.showQuiet();
  story.wait(300);
  CHECK(story.show() == "warning eventually-restarted");
}

TEST_CASE("a pod that is deleted during a back-off is not late to end") {
  Story story;
  story.exit(1);
  story.showQuiet();
  story.wait(280);
  story.remove(30);
  CHECK(story.show() == "");
  story.wait(200);
  CHECK(story.show() == "warning eventually-terminal");
}

TEST_CASE("a resize ends only when the resources have changed") {
  Story story;
  story.pod.containers[0].resources.cpuRequest = story.app().resources.cpuRequest = "1";
  story.showQuiet();
  story.pod.containers[0].resources.cpuRequest = "2";
  story.showQuiet();
  story.pod.resize = "InProgress";
  story.showQuiet();
  story.pod.resize = "";
  SUBCASE("unchanged") { CHECK(story.show() == "warning resize-status-accurate"); }
  SUBCASE("changed, and then in progress again") {
    story.app().resources.cpuRequest = "2";
    story.showQuiet();
    story.pod.conditions.push_back({"PodResizeInProgress", true});
    CHECK(story.show() == "warning resize-status-accurate");
  }
}

TEST_CASE("an older version of a pod is not a change") {
  Story story(kube::RestartPolicy::never);
  kube::Event older = story.pod;
  older.resourceVersion = "9";
  story.exit(0);
  story.pod.phase = Phase::succeeded;
  story.pod.resourceVersion = "10";
  story.showQuiet();
  CHECK(story.auditor.observe(older).empty());
  CHECK(story.auditor.staleEvents() == 1);
}

TEST_CASE("pods are forgotten, even if no event says that they are gone") {
  Story story(kube::RestartPolicy::always, {.mostLivePods = 50, .mostRemovedPods = 10});
  story.pod.type = kube::EventType::untyped;
  std::size_t remembered = 50;
  SUBCASE("they fall silent") {}
  SUBCASE("their grace is over") {
    story.remove(0);
    story.pod.finalizers = {"keep"};
    remembered = 10;
  }
  for (int i = 0; i < 200; ++i) {
    story.pod.uid = std::to_string(i);
    story.showQuiet();
  }
  CHECK(story.auditor.podsSeen() == 200);
  CHECK(story.auditor.podsRemembered() == remembered);
}
