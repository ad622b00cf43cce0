// Rules about restarts: that they are counted, and leave a record.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

void checkCount(Step& step, const Member& member) {
  const auto rise = std::int64_t{member.after.restartCount} - member.before.restartCount;
  const auto inaccurate = [&](const char* message) {
    step.report(Rule::restartCountAccurate, &member, countChange(member, message));
  };
  if (rise < 0) {
    step.report(Rule::restartCountMonotonic, &member,
                countChange(member, "the restart count fell"));
  } else if (rise > 0 && member.sameRun()) {
    inaccurate("the restart count rose, but the container is the same");
  } else if (rise > 0 && member.after.run == 0 && step.runsAtMostOnce(member)) {
    inaccurate(member.isEphemeral()
                   ? "the restart count rose, though nothing was restarted"
                   : "the restart count rose, though under the policy Never nothing was restarted");
  } else if (rise > 1 && member.newRun() &&
             runOf(member.status.lastState, {}) == member.before.run && member.before.run != 0) {
    inaccurate("the restart count rose by more than the one restart that took place");
  } else if (rise == 0 && member.newRun() && member.before.run != 0) {
    inaccurate("the container was replaced, but the restart count did not rise");
  }
}

void checkLastStateIsNewest(Step& step, const Member& member) {
  const kube::ContainerState& last = member.status.lastState;
  const bool restartedOnce =
      std::int64_t{member.after.restartCount} - member.before.restartCount == 1;
  if (restartedOnce && member.newRun() && member.before.run != 0 && !last.containerID.empty() &&
      runOf(last, {}) != member.before.run) {
    step.report(
        Rule::restartRecordsLastState, &member,
        countChange(member, "the last termination is not that of the run that has just ended"));
  }
}

void checkLastStateIsKept(Step& step, const Member& member) {
  const ContainerMemory& before = member.before;
  // A new sandbox purges the records of init containers, and a gap can hide a later clean-up.
  const bool purged =
      !member.isApp() && before.lastReason != removedForRestart &&
      !step.any([](const Member& app) { return app.isApp() && app.keepsRunning(); });
  const bool lostByRestart = member.after.restartCount > before.restartCount && !purged &&
                             (member.running() || !step.followsGap());
  const KnownBug bug = step.mayRestartAll() ? reportedAs(136964) : KnownBug();
  if (before.lastExitCode) {
    step.report(
        Rule::lastStateKept, &member,
        {lostByRestart ? "the container restarted, and its last termination was cleared"
                       : "the last termination was cleared, as when old containers are removed",
         fmt::format("lastState terminated ({}, {})", *before.lastExitCode, before.lastReason),
         "no lastState", lostByRestart ? bug : KnownBug(),
         lostByRestart ? Severity::warning : Severity::note});
  } else if (lostByRestart && member.running() && !member.sameRun() && before.newestRun != 0) {
    step.report(Rule::restartRecordsLastState, &member,
                countChange(member, "the container restarted, but has no last termination", bug));
  }
}

}  // namespace

void checkRestarts(Step& step) {
  for (const Member& member : step.members) {
    if (!member.before.listed || !member.after.listed) continue;
    checkCount(step, member);
    (member.hasLastState() ? checkLastStateIsNewest : checkLastStateIsKept)(step, member);
  }
}

}  // namespace podproof::audit
