#include "recordings.hpp"

#include <doctest/doctest.h>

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
      CHECK(explainWith(allFaults(), recording.release, events).verdict == Verdict::explained);
      ++pods;
    }
  }
  CHECK(pods == 2130);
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
