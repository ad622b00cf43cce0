// The rule about when the containers of a deleted pod stop. A preStop hook counts toward that time.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

using kube::Time;

/// The kubelet adds up to 2 s after a preStop hook, and the times come from two machines.
constexpr Time tolerance = 5;

void checkStop(Step& step, const Member& member, Time deadline, Time grace) {
  const kube::ContainerState& exit = member.status.state;
  const bool isNews = !member.wasTerminated() || member.newRun();
  if (!member.terminated() || !isNews || exit.finishedAt < deadline - grace || lostWithNode(exit))
    return;
  const auto report = [&](std::string message, Severity severity, KnownBug bug = {}) {
    step.report(Rule::gracePeriodRespected, &member,
                stateChange(member, std::move(message), bug, severity));
  };
  const Time late = exit.finishedAt - deadline;
  const bool killed = exit.exitCode == 137 && exit.reason == "Error";
  if (late > tolerance) {
    // A kubelet counts the grace period from when it hears of the deletion.
    report(fmt::format("the container stopped {} after the grace period had run out",
                       describeDuration(late)),
           late > slack && !step.before.nodeSeemsLost() ? Severity::warning : Severity::note,
           member.spec.postStart ? reportedAs(116032) : KnownBug());
  } else if (killed && late < -tolerance) {
    report(fmt::format("the container was killed with {} of its grace period left",
                       describeDuration(-late)),
           Severity::note);
  } else if (killed) {
    report(fmt::format("the container was killed when the grace period ran out{}",
                       member.spec.preStop ? ", which includes its preStop hook" : ""),
           Severity::note);
  }
}

}  // namespace

void checkGrace(Step& step) {
  // The last delete, which leaves no grace, also moves the deadline.
  const Time grace = step.after.gracePeriod.value_or(0);
  if (!step.now.deletionTimestamp || grace <= 0 || step.isFirst()) return;
  for (const Member& member : step.members)
    checkStop(step, member, *step.now.deletionTimestamp, grace);
}

}  // namespace podproof::audit
