// Rules about the condition AllContainersRestarting.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

Evidence roundChange(const Step& step, std::string message) {
  const auto describe = [](const PodMemory& pod) {
    return fmt::format("AllContainersRestarting {}", pod.restartingAll ? "True" : "False");
  };
  return {std::move(message), describe(step.before), describe(step.after)};
}

void checkRoundBegins(Step& step) {
  if (step.now.containers.empty()) return;
  const bool called = step.any([](const Member& member) {
    return restartsAll(member.spec, member.status.state) ||
           restartsAll(member.spec, member.status.lastState) ||
           member.after.lastReason == removedForRestart;
  });
  if (step.mayRestartAll() && (called || step.isFirst() || step.followsGap())) return;
  step.report(Rule::restartHasCause, nullptr,
              roundChange(step, "all containers restart, but no exit matches a rule for that"));
}

void checkRoundEnds(Step& step) {
  for (const Member& member : step.members) {
    if (!member.keepsRunning() || member.isEphemeral()) continue;
    step.report(
        Rule::restartAllCompletes, &member,
        roundChange(step, "the restart of all containers is over, but this one kept running"));
  }
}

}  // namespace

void checkRestartAll(Step& step) {
  if (!step.after.restartingAll) {
    if (step.before.restartingAll && !step.after.deleting && !step.isTerminal())
      checkRoundEnds(step);
    return;
  }
  if (!step.before.restartingAll) checkRoundBegins(step);
  if (!step.isLive()) return;
  const kube::Time began = step.now.condition("AllContainersRestarting")->lastTransitionTime;
  // The statuses between two rounds can be skipped.
  std::uint64_t restarts = 0;
  for (const Member& member : step.members)
    restarts += static_cast<std::uint64_t>(member.after.restartCount);
  if (const kube::Time waited = overdue(step, Rule::restartAllCompletes, nullptr,
                                        {restarts, began, patienceToStop(step.now)})) {
    step.report(Rule::restartAllCompletes, nullptr,
                roundChange(step, fmt::format("the containers have been restarting for {}",
                                              describeDuration(waited))));
  }
}

}  // namespace podproof::audit
