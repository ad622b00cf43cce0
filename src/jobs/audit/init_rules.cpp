// Rules about initialization.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

using kube::Time;
using model::Switch;

Time startOf(const Member& member) { return member.status.state.startedAt; }

bool isUnfinishedInit(const Member& member) {
  return member.role == Role::init && member.after.listed && !member.succeeded();
}

void checkInitDone(Step& step) {
  for (const Member& member : step.members) {
    if (!isUnfinishedInit(member)) continue;
    step.reportState(Rule::initDoneWhileAppRuns, &member,
                     stateChange(member,
                                 "an app container runs, but this init container is not "
                                 "shown as done",
                                 member.waiting() ? reportedAs(41580) : KnownBug()));
  }
}

void checkReinit(Step& step) {
  // A sidecar also restarts on its own, so it takes a reboot to show that the pod starts afresh.
  const Member* lost = step.find(
      [](const Member& member) { return member.isApp() && lostWithNode(member.status.state); });
  const Member* awaited = step.find([&](const Member& member) {
    if (member.role == Role::init) return member.running() || member.fresh();
    return lost != nullptr && member.role == Role::sidecar && member.running() &&
           member.status.started == false && startOf(member) > lost->status.state.finishedAt;
  });
  if (awaited == nullptr) return;
  const Switch fix =
      awaited->role == Role::init ? Switch::reinitPendingPlain : Switch::reinitPendingSidecar;
  step.reportState(
      Rule::reinitReportsPending, nullptr,
      phaseChange(step,
                  fmt::format("the pod is Running while it waits for the init container {}",
                              awaited->after.name),
                  fixedBy(fix)));
}

/// Why `later` should not have started, given the earlier container `gate`; null if it is fine.
/// `round` is when the newest round of initialization began, as far as those before `gate` show.
const char* objection(const Member& gate, const Member& later, Time round) {
  const Time start = startOf(later);
  if (gate.role == Role::sidecar) {
    const bool neverStarted = gate.status.restartCount == 0 && gate.before.started == false &&
                              gate.status.started == false && (gate.running() || gate.fresh());
    const bool justBegan = later.before.listed && later.before.newestRun == 0;
    return neverStarted && justBegan ? "started before the sidecar {} had" : nullptr;
  }
  if (!gate.after.listed || start < round) return nullptr;
  if (gate.succeeded()) {
    const kube::ContainerState& done = gate.status.state;
    if (done.startedAt == 0) return nullptr;
    if (done.startedAt < round)
      return "started, but the init container {} was skipped in this round";
    if (start >= done.startedAt && start < done.finishedAt) {
      return "started before the init container {} had finished";
    }
    const kube::ContainerState& last = later.status.lastState;
    const bool sinceReboot =
        later.isApp() && lostWithNode(last) && done.finishedAt <= last.startedAt;
    return sinceReboot ? "started after a reboot, but the init container {} did not run again"
                       : nullptr;
  }
  // For a running app container, that is another rule's finding.
  const bool overtook = later.running() && start >= startOf(gate) && !later.keepsRunning() &&
                        later.role == Role::init;
  return overtook ? "started before the init container {} had succeeded" : nullptr;
}

void checkOrder(Step& step, const Member& later) {
  Time round = 0;
  for (const Member& gate : step.members) {
    if (&gate == &later || gate.isApp()) return;
    if (const char* text = objection(gate, later, round)) {
      step.reportState(
          Rule::initOrder, &later,
          stateChange(later, "the container " + fmt::format(fmt::runtime(text), gate.after.name),
                      startOf(gate) < round ? reportedAs(138514) : KnownBug()));
      return;
    }
    if (gate.role == Role::init) round = std::max(round, startOf(gate));
  }
}

}  // namespace

void checkInit(Step& step) {
  if (step.now.initContainers.empty()) return;
  if (step.appRuns()) {
    if (!step.after.restartingAll) checkInitDone(step);
  } else if (step.now.phase == kube::Phase::running && !step.mayRestartAll()) {
    checkReinit(step);
  }
  for (const Member& member : step.members) {
    if (startOf(member) != 0 && !member.isEphemeral()) checkOrder(step, member);
  }
}

}  // namespace podproof::audit
