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

/// Changes event `at`, which is never the first. False if it does not apply there.
using Corruption = std::function<bool(Events& events, std::size_t at)>;

bool hasOneApp(const kube::Event& event) { return event.containerStatuses.size() == 1; }
kube::ContainerStatus& app(kube::Event& event) { return event.containerStatuses[0]; }

bool showsOneRun(Events& events, std::size_t at) {
  return hasOneApp(events[at - 1]) && hasOneApp(events[at]) &&
         !app(events[at]).containerID.empty() &&
         app(events[at]).containerID == app(events[at - 1]).containerID;
}

bool isIn(kube::Event& event, StateKind kind) {
  return hasOneApp(event) && app(event).state.kind == kind;
}

void swapVersions(Events& events, std::size_t at) {
  std::swap(events[at - 1], events[at]);
  std::swap(events[at - 1].number, events[at].number);
  std::swap(events[at - 1].type, events[at].type);
}

void checkClass(unsigned seed, const std::vector<Corruption>& ways) {
  const auto casesPerClass =
      static_cast<int>(test::setting("PODPROOF_CORRUPTIONS", test::isThorough() ? 12 : 6));
  std::mt19937 random(seed);
  int rejected = 0;
  for (int tried = 0; tried < casesPerClass;) {
    const Recording& recording = recordings()[random() % recordings().size()];
    Events events = recording.pods[random() % recording.pods.size()];
    const std::size_t at = 1 + random() % (events.size() - 1);
    if (!ways[static_cast<std::size_t>(tried) % ways.size()](events, at)) continue;
    ++tried;
    const Explanation explanation = explainWith(recording.faults, recording.release, events);
    const bool refused = explanation.verdict == Verdict::rejected;
    WARN_MESSAGE(refused, recording.release, "/", recording.name, " event ", events[at].number,
                 " is ", model::nameOf(explanation.verdict), " after ", explanation.states,
                 " states");
    rejected += refused ? 1 : 0;
  }
  MESSAGE(rejected, " of ", casesPerClass, " rejected");
  CHECK(rejected * 100 >= casesPerClass * 99);
}

}  // namespace

TEST_CASE("corrupt phases are rejected" * doctest::test_suite("slow")) {
  checkClass(1, {[](Events& events, std::size_t at) {  // Pending, though all that it has is running
                   if (events[at - 1].phase != kube::Phase::running ||
                       !isIn(events[at], StateKind::running))
                     return false;
                   events[at].phase = kube::Phase::pending;
                   return events[at].initContainers.empty();
                 },
                 [](Events& events, std::size_t at) {  // Succeeded, with a container that failed
                   if (isTerminal(events[at - 1].phase) || events[at].phase != kube::Phase::failed)
                     return false;
                   for (std::size_t later = at; later < events.size(); ++later)
                     events[later].phase = kube::Phase::succeeded;
                   return isIn(events[at], StateKind::terminated) &&
                          app(events[at]).state.exitCode != 0;
                 },
                 [](Events& events, std::size_t at) {  // Running, before any container exists
                   events[at].phase = kube::Phase::running;
                   return at == 1 && isIn(events[at], StateKind::waiting);
                 }});
}

TEST_CASE("corrupt exit codes are rejected" * doctest::test_suite("slow")) {
  const auto flip = [](kube::ContainerState& state) {
    state.reason = state.exitCode == 0 ? "Error" : "Completed";
    state.exitCode = state.exitCode == 0 ? 1 : 0;
  };
  checkClass(
      2,
      {[&](Events& events, std::size_t at) {  // one run with two outcomes
         if (!showsOneRun(events, at) || !isIn(events[at - 1], StateKind::terminated)) return false;
         if (!isIn(events[at], StateKind::terminated) || app(events[at - 1]).state.reason.empty())
           return false;
         const bool real = !app(events[at]).state.reason.empty();
         flip(app(events[at]).state);
         return real;
       },
       [&](Events& events, std::size_t at) {  // Succeeded, and failed in every event
         if (events[at].phase != kube::Phase::succeeded || isTerminal(events[at - 1].phase))
           return false;
         for (kube::Event& event : events) {
           if (isIn(event, StateKind::terminated) && app(event).state.exitCode == 0)
             flip(app(event).state);
         }
         return hasOneApp(events[at]);
       }});
}

TEST_CASE("corrupt restart counts are rejected" * doctest::test_suite("slow")) {
  const auto changeBy = [](int step) {  // from one event on, within one run
    return [step](Events& events, std::size_t at) {
      if (!showsOneRun(events, at) || app(events[at]).restartCount + step < 0) return false;
      for (std::size_t later = at; later < events.size(); ++later) {
        if (hasOneApp(events[later])) app(events[later]).restartCount += step;
      }
      return true;
    };
  };
  checkClass(3, {changeBy(1), changeBy(-1), changeBy(40)});
}

TEST_CASE("corrupt readiness is rejected" * doctest::test_suite("slow")) {
  checkClass(
      4,
      {[](Events& events, std::size_t at) {  // ready, before it has ever run
         if (!isIn(events[at], StateKind::waiting) || events[at].phase != kube::Phase::pending)
           return false;
         return app(events[at]).ready = true;
       },
       [](Events& events, std::size_t at) {  // Ready, with a container that is not
         if (!hasOneApp(events[at]) || app(events[at]).ready ||
             events[at].condition("Ready") == nullptr)
           return false;
         return std::ranges::find(events[at].conditions, "Ready", &kube::Condition::type)->isTrue =
                    true;
       },
       [](Events& events, std::size_t at) {  // unready, in a pod that is Ready
         if (!hasOneApp(events[at]) || !events[at].isTrue("Ready")) return false;
         app(events[at]).ready = false;
         return true;
       }});
}

TEST_CASE("events in an impossible order are rejected" * doctest::test_suite("slow")) {
  checkClass(5, {[](Events& events, std::size_t at) {  // a run that ends, and then is running
                   if (!showsOneRun(events, at) || !isIn(events[at - 1], StateKind::running))
                     return false;
                   swapVersions(events, at);
                   return isIn(events[at - 1], StateKind::terminated) &&
                          !app(events[at - 1]).state.reason.empty();
                 },
                 [](Events& events, std::size_t at) {  // a deletion that is undone
                   if (events[at - 1].deletionTimestamp || !events[at].deletionTimestamp)
                     return false;
                   swapVersions(events, at);
                   return events[at].type != kube::EventType::deleted;
                 }});
}
