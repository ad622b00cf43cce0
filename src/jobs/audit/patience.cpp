#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

int indexOf(const Step& step, const Member* member) {
  return member == nullptr ? -1 : static_cast<int>(member - step.members.data());
}

const Wait* earlierWait(const Step& step, Rule rule, int container) {
  for (const Wait& wait : step.before.waits) {
    if (wait.rule == rule && wait.container == container) return &wait;
  }
  return nullptr;
}

/// It errs on the late side: after an outage, a write arrives long after the times in it.
kube::Time startOfWait(const Step& step, kube::Time began) {
  if (began != 0) return step.isFirst() || step.followsGap() ? began : step.after.clock;
  // Without managedFields, a change of the spec leaves the clock where it was, maybe for days.
  const bool dated =
      step.now.writtenAt != 0 || (!step.isFirst() && step.after.clock > step.before.clock);
  return dated ? step.after.clock : 0;
}

}  // namespace

kube::Time overdue(Step& step, Rule rule, const Member* member, const Awaited& awaited) {
  Wait wait{rule, indexOf(step, member), awaited.progress};
  const Wait* earlier = earlierWait(step, rule, wait.container);
  if (earlier != nullptr && earlier->progress == wait.progress) wait = *earlier;
  // A condition keeps its time when one request follows another.
  if (wait.since == 0) wait.since = startOfWait(step, earlier == nullptr ? awaited.began : 0);
  const kube::Time waited = wait.since == 0 ? 0 : step.after.clock - wait.since;
  const bool due = waited > awaited.allowed && !wait.reported;
  wait.reported |= due;
  step.after.waits.push_back(wait);
  return due ? waited : 0;
}

bool isWaiting(const Step& step, Rule rule, const Member& member) {
  return earlierWait(step, rule, indexOf(step, &member)) != nullptr;
}

bool kubeletShouldAnswer(const Step& step) {
  return step.now.phase == kube::Phase::running && !step.after.nodeSeemsLost() &&
         !step.any(&Member::waiting);
}

bool runsAgain(const Step& step, const Member& member) {
  const kube::ContainerState* stop = member.stop();
  if (stop == nullptr || member.isEphemeral()) return false;
  if (step.restartsAllNow() || stop->reason == removedForRestart) return true;
  return !(member.role == Role::init && stop->exitCode == 0) &&
         step.restartsAfter(member, stop->exitCode);
}

const Member* lastToEnd(const Step& step, bool deleted) {
  const Member* last = nullptr;
  for (const Member& member : step.members) {
    const kube::ContainerState* stop = member.stop();
    const bool ended = stop != nullptr && (deleted || !runsAgain(step, member));
    if (member.role == Role::init && ended && stop->exitCode != 0) return &member;
    if (!member.isApp()) continue;
    if (!ended) return nullptr;
    if (last == nullptr || member.after.idleSince > last->after.idleSince) last = &member;
  }
  return last;
}

}  // namespace podproof::audit
