// A model that explains anything explains nothing. Each corruption below is impossible for a
// reason that can be given without the model.
#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "model/names.hpp"
#include "recordings.hpp"
#include "tests/setting.hpp"

using namespace podproof;
using namespace podproof::explain;
using kube::StateKind;

namespace {

/// One app container in one event of a pod. The event is never the first.
struct Site {
  Events events;
  std::size_t at;
  std::size_t container;

  kube::Event& before() { return events[at - 1]; }
  kube::Event& here() { return events[at]; }
  std::span<kube::Event> rest() { return std::span(events).subspan(at); }
  bool shows(const kube::Event& event) const { return container < event.containerStatuses.size(); }
  kube::ContainerStatus& app(kube::Event& event) const {
    return event.containerStatuses[container];
  }
  bool isIn(kube::Event& event, StateKind kind) const {
    return shows(event) && app(event).state.kind == kind;
  }
  bool showsOneRun() {
    return shows(before()) && shows(here()) && !app(here()).containerID.empty() &&
           app(here()).containerID == app(before()).containerID;
  }
  void swapVersions() {
    std::swap(before(), here());
    std::swap(before().number, here().number);
    std::swap(before().type, here().type);
  }
};

/// False if it does not apply there.
using Corruption = std::function<bool(Site&)>;

bool isWide(const kube::Event& pod) {
  return pod.containers.size() + pod.initContainers.size() >= check::widePod;
}

/// `wide` takes pods of many containers, and otherwise those with one app container.
void checkClass(unsigned seed, bool wide, const std::vector<Corruption>& ways) {
  const auto casesPerClass =
      static_cast<int>(test::setting("PODPROOF_CORRUPTIONS", test::isThorough() ? 12 : 6));
  std::mt19937 random(seed);
  int rejected = 0;
  for (int tried = 0; tried < casesPerClass;) {
    const Recording& recording = recordings()[random() % recordings().size()];
    const Events& events = recording.pods[random() % recording.pods.size()];
    const std::size_t at = 1 + random() % (events.size() - 1);
    const std::size_t apps = events[0].containers.size();
    if (isWide(events[0]) != wide || (!wide && apps > 1)) continue;
    Site site{events, at, wide ? random() % apps : 0};
    if (!ways[static_cast<std::size_t>(tried) % ways.size()](site)) continue;
    ++tried;
    const Explanation explanation = explainWith(recording.faults, recording.release, site.events);
    const bool refused = explanation.verdict == Verdict::rejected;
    WARN_MESSAGE(refused, recording.release, "/", recording.name, " event ", site.here().number,
                 " is ", model::nameOf(explanation.verdict), " after ", explanation.states,
                 " states");
    rejected += refused ? 1 : 0;
  }
  MESSAGE(rejected, " of ", casesPerClass, " rejected");
  CHECK(rejected * 100 >= casesPerClass * 99);
}

void checkClass(unsigned seed, const std::vector<Corruption>& ways) {
  SUBCASE("narrow") { checkClass(seed, false, ways); }
  SUBCASE("wide") { checkClass(seed, true, ways); }
}

bool pendingThoughRunning(Site& site) {
  kube::Event& event = site.here();
  const auto waits = [](auto& entry) { return entry.state.kind == StateKind::waiting; };
  event.phase = kube::Phase::pending;
  // A fault can make init containers run again, and the wide pods have met none.
  return site.before().phase == kube::Phase::running && site.isIn(event, StateKind::running) &&
         std::ranges::none_of(event.containerStatuses, waits) &&
         (event.initContainers.empty() || isWide(event));
}

bool succeededThoughFailed(Site& site) {
  if (isTerminal(site.before().phase) || site.here().phase != kube::Phase::failed) return false;
  for (kube::Event& later : site.rest()) later.phase = kube::Phase::succeeded;
  return site.isIn(site.here(), StateKind::terminated) && site.app(site.here()).state.exitCode != 0;
}

bool runningBeforeAnyContainer(Site& site) {
  site.here().phase = kube::Phase::running;
  return site.at == 1 && site.isIn(site.here(), StateKind::waiting);
}

void flip(kube::ContainerState& state) {
  state.reason = state.exitCode == 0 ? "Error" : "Completed";
  state.exitCode = state.exitCode == 0 ? 1 : 0;
}

bool oneRunWithTwoOutcomes(Site& site) {
  const auto hasRealExit = [&](kube::Event& event) {
    return site.isIn(event, StateKind::terminated) && !site.app(event).state.reason.empty();
  };
  if (!site.showsOneRun() || !hasRealExit(site.before()) || !hasRealExit(site.here())) return false;
  flip(site.app(site.here()).state);
  return true;
}

bool failedInEveryEventOfASuccess(Site& site) {
  if (site.here().phase != kube::Phase::succeeded || isTerminal(site.before().phase)) return false;
  for (kube::Event& event : site.events) {
    if (site.isIn(event, StateKind::terminated) && site.app(event).state.exitCode == 0)
      flip(site.app(event).state);
  }
  return site.shows(site.here());
}

Corruption countChangesWithinARun(int step) {
  return [step](Site& site) {
    if (!site.showsOneRun() || site.app(site.here()).restartCount + step < 0) return false;
    for (kube::Event& later : site.rest()) {
      if (site.shows(later)) site.app(later).restartCount += step;
    }
    return true;
  };
}

bool readyBeforeItHasRun(Site& site) {
  if (!site.isIn(site.here(), StateKind::waiting) || site.here().phase != kube::Phase::pending)
    return false;
  return site.app(site.here()).ready = true;
}

bool podReadyWithAnUnreadyContainer(Site& site) {
  kube::Event& event = site.here();
  if (!site.shows(event) || site.app(event).ready || event.condition("Ready") == nullptr)
    return false;
  return std::ranges::find(event.conditions, "Ready", &kube::Condition::type)->isTrue = true;
}

bool unreadyInAReadyPod(Site& site) {
  if (!site.shows(site.here()) || !site.here().isTrue("Ready")) return false;
  site.app(site.here()).ready = false;
  return true;
}

bool runningAfterItsEnd(Site& site) {
  if (!site.showsOneRun() || !site.isIn(site.before(), StateKind::running)) return false;
  site.swapVersions();
  return site.isIn(site.before(), StateKind::terminated) &&
         !site.app(site.before()).state.reason.empty();
}

bool deletionUndone(Site& site) {
  if (site.before().deletionTimestamp || !site.here().deletionTimestamp) return false;
  site.swapVersions();
  return site.here().type != kube::EventType::deleted;
}

}  // namespace

TEST_CASE("corrupt phases are rejected" * doctest::test_suite("slow")) {
  checkClass(1, {pendingThoughRunning, succeededThoughFailed, runningBeforeAnyContainer});
}

TEST_CASE("corrupt exit codes are rejected" * doctest::test_suite("slow")) {
  checkClass(2, {oneRunWithTwoOutcomes, failedInEveryEventOfASuccess});
}

TEST_CASE("corrupt restart counts are rejected" * doctest::test_suite("slow")) {
  checkClass(3,
             {countChangesWithinARun(1), countChangesWithinARun(-1), countChangesWithinARun(40)});
}

TEST_CASE("corrupt readiness is rejected" * doctest::test_suite("slow")) {
  checkClass(4, {readyBeforeItHasRun, podReadyWithAnUnreadyContainer, unreadyInAReadyPod});
}

TEST_CASE("events in an impossible order are rejected" * doctest::test_suite("slow")) {
  checkClass(5, {runningAfterItsEnd, deletionUndone});
}
