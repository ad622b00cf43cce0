#include "status/merge.hpp"

#include "status/conditions.hpp"

namespace podproof::status {
namespace {

void keepPhase(PodStatus& merged, const PodStatus& fetched) {
  merged.phase = fetched.phase;
  merged.reason = fetched.reason;
  merged.message = fetched.message;
}

// Stamped against the API's status, so that sending the same snapshot again changes nothing.
void putStamped(PodStatus& merged, Condition added, const PodStatus& fetched, Time now) {
  stampTransition(added, fetched, now);
  putCondition(merged, std::move(added));
}

}  // namespace

PodStatus merge(const PodStatus& fetched, const PodStatus& snapshot,
                bool couldHaveRunningContainers, Time now) {
  PodStatus merged = snapshot;
  std::erase_if(merged.conditions, [](const Condition& own) { return !isOwnedByKubelet(own); });
  for (const Condition& foreign : fetched.conditions) {
    if (!isOwnedByKubelet(foreign)) merged.conditions.push_back(foreign);
  }

  // mergeKeepsTerminal: upstream lets the snapshot overwrite a terminal phase.
  if (isTerminal(fetched.phase)) keepPhase(merged, fetched);

  // A terminal phase tells the scheduler that the pod's resources are free.
  const bool turnsTerminal = !isTerminal(fetched.phase) && isTerminal(snapshot.phase);
  const bool held = turnsTerminal && couldHaveRunningContainers;
  if (held) keepPhase(merged, fetched);

  const Condition* target = snapshot.condition(condition::disruptionTarget);
  if (target && turnsTerminal && !held) putStamped(merged, *target, fetched, now);

  const bool looksReady =
      isTrue(merged, condition::ready) || isTrue(merged, condition::containersReady);
  if (isTerminal(merged.phase) && looksReady) {
    putStamped(merged, terminalNotReady(condition::ready, merged.phase), fetched, now);
    putStamped(merged, terminalNotReady(condition::containersReady, merged.phase), fetched, now);
  }
  return merged;
}

}  // namespace podproof::status
