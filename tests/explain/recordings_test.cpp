#include "recordings.hpp"

#include <doctest/doctest.h>

#include "results/story.hpp"
#include "tests/setting.hpp"

using namespace podproof;
using namespace podproof::explain;
using model::Fault;

namespace {

const Events& podNamed(const Recording& recording, const std::string& name) {
  return *std::ranges::find_if(recording.pods,
                               [&](const Events& events) { return events[0].name == name; });
}

std::vector<Fault> faultsOf(const Explanation& explanation) {
  std::vector<Fault> faults;
  for (const Cause& cause : explanation.causes) faults.push_back(cause.fault);
  return faults;
}

/// The first run of a recorded crash loop, and then `restarts` more.
Events crashLoop(int restarts) {
  const Events& real = recording("1.34.3", "exit1-always-crashloop").pods[0];
  Events events(real.begin(), real.begin() + 4);
  for (int count = 1; count <= restarts; ++count) {
    for (kube::Event event : {real[4], real[5], real[6]}) {
      kube::ContainerStatus& status = event.containerStatuses[0];
      status.restartCount = count;
      status.containerID = "containerd://" + std::to_string(count);
      event.number = events.size() + 1;
      events.push_back(event);
    }
  }
  return events;
}

}  // namespace

TEST_CASE("every recorded pod is explained, with any faults and with only those that happened") {
  std::size_t pods = 0;
  for (const Recording& recording : recordings()) {
    for (const Events& events : recording.pods) {
      INFO(recording.release, "/", recording.name, ": ", events[0].name);
      CHECK(explainWith(recording.faults, recording.release, events).verdict == Verdict::explained);
      if (++pods % 4 != 0 && recording.release != "1.36.3" && !test::isThorough()) continue;
      const Explanation guessed = explainWith(allFaults(), recording.release, events);
      CHECK(guessed.verdict == Verdict::explained);
      // Of the faults that look alike in an older stream, it can name another.
      for (const Cause& cause : guessed.causes) {
        const bool invented =
            !cause.confirmation.empty() && !recording.faults.contains(cause.fault);
        CHECK_MESSAGE(!(invented && recording.release == "1.36.3"), cause.text);
      }
    }
  }
  CHECK(pods == 2130 + 385);
}

TEST_CASE("1.34.3 cannot show the exit 0 that 1.17.2 invents") {
  const Recording& old = recording("1.17.2", "early-delete");
  for (Events events : old.pods) {
    // Without this the pods would be rejected already for a condition that 1.17 lacks.
    for (kube::Event& event : events) {
      if (event.containerStatuses.empty()) continue;
      const bool runs = event.containerStatuses[0].state.kind == kube::StateKind::running;
      event.conditions.push_back({"PodReadyToStartContainers", runs});
    }
    const auto invented = std::ranges::find_if(events, [](const kube::Event& event) {
      return !event.containerStatuses.empty() &&
             event.containerStatuses[0].state.kind == kube::StateKind::terminated &&
             event.containerStatuses[0].state.reason.empty();
    });
    REQUIRE(invented != events.end());
    const Explanation explanation = explainWith(old.faults, "1.34.3", events);
    CHECK(explanation.verdict == Verdict::rejected);
    CHECK(explanation.event <= invented->number);
  }
}

TEST_CASE("1.34.3 cannot stay Running while init containers run again, as 1.29.4 does") {
  const Recording& old = recording("1.29.4", "reboot-init");
  for (const char* name : {"always", "probed"}) {
    const Explanation explanation = explainWith(old.faults, "1.34.3", podNamed(old, name));
    REQUIRE(explanation.verdict == Verdict::rejected);
    REQUIRE(explanation.differences.size() == 1);
    CHECK(explanation.differences[0].field == "phase");
    CHECK(explanation.differences[0].model == "Pending");
  }
}

TEST_CASE("an explanation has the fewest faults, and says when they happened") {
  const Events& events = podNamed(recording("1.34.3", "reboot-init"), "always");
  const Explanation explanation = explainWith(allFaults(), "1.34.3", events);
  REQUIRE(faultsOf(explanation) == std::vector{Fault::reboot, Fault::gracefulDelete});
  CHECK(explanation.causes[0].text ==
        "between events 30 and 52, the node reboots, and then init container 'init' and 'main' run "
        "again");
  CHECK(explainWith({Fault::kubeletRestart}, "1.34.3", events).event == 52);
}

TEST_CASE("without a release, those that fit are found") {
  std::vector<model::Cluster> clusters;
  for (const char* release : {"1.25", "1.29", "1.31", "1.32", "1.34"})
    clusters.emplace_back(release);
  const std::vector<History> histories{
      historyOf(podNamed(recording("1.29.4", "reboot-init"), "always"))};
  CHECK(explainAll(histories, clusters, {{Fault::reboot}}, {}).having(Verdict::explained) ==
        std::vector{false, true, true, false, false});
}

TEST_CASE("a stream may start anywhere, and have a gap") {
  for (const char* name : {"reboot-init", "kubelet-restart", "evict-emptydir", "sidecar-job"}) {
    const Recording& whole = recording("1.34.3", name);
    const Events& events = whole.pods[0];
    for (std::size_t cut = 1; cut < events.size(); ++cut) {
      INFO(name, " from event ", events[cut].number);
      Events late(events.begin() + static_cast<std::ptrdiff_t>(cut), events.end());
      CHECK(explainWith(whole.faults, "1.34.3", late).verdict == Verdict::explained);
      late[0].type = kube::EventType::added;
      late.insert(late.begin(), events.begin(),
                  events.begin() + static_cast<std::ptrdiff_t>(cut / 2));
      CHECK(explainWith(whole.faults, "1.34.3", late).verdict == Verdict::explained);
    }
  }
}

TEST_CASE("thousands of restarts are followed one by one") {
  Events events = crashLoop(2000);
  CHECK(explainWith(allFaults(), "1.34.3", events).verdict == Verdict::explained);
  CHECK(explainWith(allFaults(), "1.34.3", Events(events.end() - 5, events.end())).causes.empty());

  events[4505].containerStatuses[0].restartCount -= 1;
  const Explanation explanation = explainWith({}, "1.34.3", events);
  CHECK(explanation.verdict == Verdict::rejected);
  CHECK(explanation.event == 4506);
}

TEST_CASE("only a search that loses no run rejects") {
  const Recording& old = recording("1.29.4", "reboot-init");
  const Explanation explanation = explainWith(old.faults, "1.34.3", podNamed(old, "always"));
  CHECK(explanation.verdict == Verdict::rejected);
  CHECK(explanation.reductions.contains(reduce::Reduction::alwaysResend));
}

TEST_CASE("a search that is cut off rejects nothing") {
  const Recording& old = recording("1.29.4", "reboot-init");
  ir::Limits limits;
  limits.memory = 1U << 20U;
  const Explanation explanation =
      Explainer({allFaults()})
          .explain(historyOf(podNamed(old, "always")), model::Cluster("1.34.3"), limits);
  CHECK(explanation.verdict == Verdict::inconclusive);
}

TEST_CASE("a fault that the stream does not state comes with a way to confirm it") {
  const Explanation explanation =
      explainWith(allFaults(), "1.36.3", podNamed(recording("1.36.3", "reboot-init"), "always"));
  REQUIRE(faultsOf(explanation) == std::vector{Fault::reboot, Fault::gracefulDelete});
  CHECK(explanation.causes[0].confirmation.find("bootID") != std::string::npos);
  CHECK(explanation.causes[1].confirmation.empty());
}

TEST_CASE("a rejection names the field that differs, and offers no deletion") {
  const Explanation explanation =
      explainWith({}, "1.35.6", recording("1.36.3", "exit0-never").pods[0]);
  REQUIRE(explanation.verdict == Verdict::rejected);
  REQUIRE(!explanation.couldShow.empty());
  for (const std::string& line : explanation.couldShow) {
    CHECK(line != explanation.shown);
    CHECK(line.find("(with ") != std::string::npos);
    CHECK(line.find("deletion") == std::string::npos);
  }
}

TEST_CASE("changes of the spec are followed, however many come at once") {
  Events events = podNamed(recording("1.36.3", "hooks-poststart"), "blocks-second");
  // Both images change once nothing can come of it any more.
  kube::Event last = events[events.size() - 2];
  for (kube::Container& container : last.containers) container.image = "another";
  ++last.generation;
  events.back() = last;
  const Explanation explanation = explainWith({}, "1.36.3", events);
  CHECK(explanation.verdict == Verdict::explained);
  CHECK(std::ranges::count(faultsOf(explanation), Fault::imageChange) == 2);

  // Without the change, the restart of a Never container has no cause.
  events = podNamed(recording("1.36.3", "image-update"), "never");
  for (kube::Event& event : events) event.containers[0].image = "same";
  CHECK(explainWith({}, "1.36.3", events).verdict == Verdict::rejected);
}

TEST_CASE("a stream with new features may start anywhere") {
  for (const char* name : {"ephemeral", "eviction-api", "restart-all"}) {
    const Events& events = recording("1.36.3", name).pods[0];
    for (std::size_t cut = 1; cut < events.size(); ++cut) {
      INFO(name, " from event ", events[cut].number);
      const Events late(events.begin() + static_cast<std::ptrdiff_t>(cut), events.end());
      CHECK(explainWith({}, "1.36.3", late).verdict == Verdict::explained);
    }
  }
}

TEST_CASE("an observedGeneration that the kubelet cannot have had is rejected") {
  Events events = recording("1.36.3", "delete-graceful").pods[0];
  for (kube::Event& event : events)
    event.observedGeneration = std::min(event.observedGeneration, 1);
  const Explanation explanation = explainWith({}, "1.36.3", events);
  REQUIRE(explanation.verdict == Verdict::rejected);
  CHECK(explanation.differences.at(0).field == "observedGeneration");
}

TEST_CASE("an OOM kill is read from the stream, and never guessed") {
  Events events = recording("1.36.3", "exit1-never").pods[0];
  for (kube::Event& event : events) {
    for (kube::ContainerStatus& status : event.containerStatuses) {
      if (status.state.kind != kube::StateKind::terminated) continue;
      status.state.exitCode = 137;
      status.state.reason = "OOMKilled";
    }
  }
  const Explanation explanation = explainWith({}, "1.36.3", events);
  REQUIRE(explanation.verdict == Verdict::explained);
  CHECK(explanation.causes.at(0).fault == Fault::oomKill);
  CHECK(explanation.causes.at(0).confirmation.empty());
}

TEST_CASE("the steps that are shown are a shorter run with the same statuses") {
  const History history = historyOf(recording("1.36.3", "readiness-flap").pods[0]);
  const auto shown = [&](bool needsSteps) {
    const Explanation explanation =
        Explainer({{}, 2, needsSteps}).explain(history, model::Cluster("1.36.3"), {});
    std::vector<std::string> versions;
    for (const check::Scene& scene :
         check::tell(model::Model(explanation.config), explanation.path).scenes)
      versions.push_back(scene.api);
    REQUIRE(versions.size() == explanation.path.actions.size());
    const std::size_t steps = versions.size();
    versions.erase(std::unique(versions.begin(), versions.end()), versions.end());
    return std::pair(steps, versions);
  };
  CHECK(shown(true).first < shown(false).first);
  CHECK(shown(true).second == shown(false).second);
}

TEST_CASE("a snapshot's restart is put down to a changed image only if its generation allows") {
  const Events& real = podNamed(recording("1.36.3", "image-update"), "never");
  kube::Event snapshot = *std::ranges::find_if(real, [](const kube::Event& event) {
    return event.isTrue("Ready") && event.containerStatuses[0].restartCount == 1;
  });
  const std::set faults{Fault::imageChange};
  const Explanation changed = explainWith(faults, "1.36.3", {snapshot});
  REQUIRE(changed.verdict == Verdict::explained);
  CHECK_FALSE(changed.causes.at(0).confirmation.empty());
  snapshot.generation = snapshot.observedGeneration = 1;
  CHECK(explainWith(faults, "1.36.3", {snapshot}).verdict == Verdict::rejected);
}

TEST_CASE("every version of these pods is explained as a snapshot") {
  for (const auto& [name, pod] : {std::pair{"wide-steps", "eight"},
                                  {"wide-mesh", "meshed"},
                                  {"reboot-own-policy", "done-in-always-1"},
                                  {"restart-all", "by-sidecar"}}) {
    const Recording& whole = recording("1.36.3", name);
    for (const kube::Event& event : podNamed(whole, pod)) {
      INFO(event.name, " at event ", event.number);
      const Explanation explanation = explainWith(whole.faults, "1.36.3", {event});
      CHECK(explanation.verdict == Verdict::explained);
      CHECK(explanation.states < 1'000'000);
    }
  }
}

TEST_CASE("pods that share a model keep their own containers' names") {
  const Recording& whole = recording("1.36.3", "runtime-remove-container");
  for (const std::string name : {"first", "7"}) {
    Events events = podNamed(whole, "with-init");
    for (kube::Event& event : events) {
      event.containers[0].name = name;
      for (kube::ContainerStatus& entry : event.containerStatuses) entry.name = name;
    }
    std::string causes;
    for (const Cause& cause : explainWith(whole.faults, "1.36.3", events).causes)
      causes += cause.text;
    CHECK_MESSAGE(causes.find("loses container '" + name + "'") != std::string::npos, causes);

    events.resize(2);
    events[1].containerStatuses.at(0).ready = true;
    const Explanation rejection = explainWith({}, "1.36.3", events);
    REQUIRE(rejection.verdict == Verdict::rejected);
    CHECK(rejection.differences.at(0).field == name + ".ready");
  }
}
