#include "jobs/explain/laziness.hpp"

#include <algorithm>

namespace podproof::explain {

Laziness::Laziness(const Machine& machine, std::span<const Sighting> sightings)
    : machine_(machine) {
  for (std::size_t at = 0; at + 1 < sightings.size(); ++at)
    ahead_.push_back(aheadOf(sightings.subspan(at)));
}

Laziness::Ahead Laziness::aheadOf(std::span<const Sighting> rest) {
  Ahead ahead{nullptr, std::vector<News>(rest[0].containers.size()),
              !showsReboot(rest[0]) && showsReboot(rest[1])};
  ahead.keepsRecords.resize(ahead.news.size());
  for (const Sighting& next : rest.subspan(1)) {
    for (std::size_t i = 0; i < ahead.news.size(); ++i) {
      const model::ContainerStatus& was = rest[0].api.status.containers[i];
      const model::ContainerStatus& now = next.api.status.containers[i];
      const bool hasNewId = next.containers[i].changed;
      if (ir::same(was, now).value() && !hasNewId) continue;
      const bool keepsRun =
          was.running().value() ? !hasNewId : now.last.value() == model::Exit::none;
      ahead.news[i] = now.running().value() && keepsRun ? News::change : News::end;
      ahead.keepsRecords[i] = was.running().value() &&
                              now.exit.in(model::Exit::success, model::Exit::error).value() &&
                              !hasNewId && was.last.value() == now.last.value();
      ahead.sighting = &next;
    }
    if (ahead.sighting != nullptr) break;
  }
  ahead.followsGap = ahead.sighting == &rest[1] && rest[1].afterGap;
  return ahead;
}

bool Laziness::isWantedExit(const Ahead& ahead, const Word* row, std::size_t container) const {
  using model::Exit;
  const std::vector<model::ContainerStatus>& shown = ahead.sighting->api.status.containers;
  const auto exit =
      static_cast<Exit>(machine_.read(row, machine_.counters(container).recordedExit));
  const model::ContainerStatus& entry = shown[container];
  // Before a last state that is news too, an earlier run has had to end.
  const bool isShown =
      entry.exit.value() == exit ||
      (entry.last.in(exit, Exit::reset).value() && runOf(row, container) < entry.restarts.value());
  if (entry.exit.in(Exit::success, Exit::error).value() && !isShown) return false;
  const model::Config& m = machine_.model()->config();
  if (ahead.followsGap && !isExitDueInGap(*ahead.sighting, row, container)) return false;
  // Only the last runs end in the order of the containers.
  if (ahead.followsGap && runOf(row, container) < entry.restarts.value()) return true;
  for (std::size_t i = 0; i < container && m.role(container) == model::Role::app; ++i) {
    if (runs(row, i) && m.role(i) == model::Role::app && ahead.news[i] == News::end &&
        shown[i].exit.in(Exit::success, Exit::error).value() && !ahead.needsReboot)
      return false;
  }
  return true;
}

/// `row` is the state after it.
bool Laziness::isExitDueInGap(const Sighting& sighting, const Word* row,
                              std::size_t container) const {
  using model::Exit;
  const model::ContainerStatus& entry = sighting.api.status.containers[container];
  const model::Role role = machine_.model()->config().role(container);
  if (role == model::Role::app && sighting.api.status.phase.value() != model::Phase::Pending &&
      machine_.phaseShownIn(row) == model::Phase::Pending)
    return false;
  const Machine::Counters& counters = machine_.counters(container);
  const int runsToCome = entry.restarts.value() - runOf(row, container);
  if (runsToCome <= 0)
    return !entry.running().value() && (role == model::Role::init || hasStartedAll(sighting, row));
  return runsToCome != 1 || !entry.running().value() ||
         !entry.last.in(Exit::success, Exit::error).value() ||
         machine_.read(row, counters.recordedExit) == static_cast<int>(entry.last.value());
}

/// Each container that the reboot ends is in that run.
bool Laziness::isRebootDue(const Ahead& ahead, const Word* row) const {
  for (std::size_t i = 0; ahead.followsGap && i < ahead.news.size(); ++i) {
    const model::ContainerStatus& shown = ahead.sighting->api.status.containers[i];
    const bool endsThisRun = shown.exit.value() == model::Exit::rebooted;
    if (!endsThisRun && shown.last.value() != model::Exit::rebooted) continue;
    const int earlier = endsThisRun || shown.state.value() == model::Shown::blocked ? 0 : 1;
    if (!runs(row, i) ||
        machine_.read(row, machine_.counters(i).recorded) != shown.restarts.value() - earlier)
      return false;
  }
  return true;
}

bool Laziness::hasStartedAll(const Sighting& sighting, const Word* row) const {
  for (std::size_t i = 0; i < sighting.containers.size(); ++i) {
    const Machine::Counters& counters = machine_.counters(i);
    const auto state = static_cast<model::Recorded>(machine_.read(row, counters.recordedState));
    const bool hasStarted = state == model::Recorded::running || state == model::Recorded::exited;
    if (sighting.containers[i].hasID &&
        (!hasStarted || runOf(row, i) < sighting.api.status.containers[i].restarts.value()))
      return false;
  }
  return true;
}

/// A record that has been removed takes its count with it.
int Laziness::runOf(const Word* row, std::size_t container) const {
  const Machine::Counters& counters = machine_.counters(container);
  return std::max(machine_.read(row, counters.recorded), machine_.read(row, counters.cached));
}

bool Laziness::runs(const Word* row, std::size_t container) const {
  return machine_.read(row, machine_.counters(container).recordedState) ==
         static_cast<int>(model::Recorded::running);
}

bool Laziness::refuses(const search::Attempt& attempt) const {
  const Ahead& ahead = ahead_[attempt.mark];
  const model::Step& step = machine_.model()->steps()[attempt.step];
  if (attempt.paid && ahead.needsReboot)
    return step.fault != model::Fault::reboot || !isRebootDue(ahead, attempt.from);
  if (step.fault == model::Fault::gracefulDelete && ahead.followsGap)
    return !hasStartedAll(*ahead.sighting, attempt.from);
  const std::optional<std::size_t> container = machine_.containerThatCanWait(attempt.step);
  if (!container) return false;
  if (ahead.news[*container] == News::none) return true;
  if (step.actor != model::actor::container && !step.fault) {
    const model::ContainerStatus& entry = ahead.sighting->api.status.containers[*container];
    const bool hasLostNothing =
        entry.last.value() != model::Exit::none || entry.restarts.value() == 0;
    return ahead.keepsRecords[*container] ||
           (ahead.followsGap && !step.fair && entry.ready.value() && hasLostNothing);
  }
  if (step.actor != model::actor::container) return false;
  return ahead.news[*container] != News::end || !isWantedExit(ahead, attempt.to, *container);
}

bool Laziness::expects(const search::Attempt& attempt) const {
  const auto phaseIn = [&](const Word* row) { return machine_.phaseShownIn(row); };
  const Ahead& ahead = ahead_[attempt.mark];
  return ahead.followsGap && phaseIn(attempt.from) == model::Phase::Pending &&
         phaseIn(attempt.to) == model::Phase::Running;
}

bool showsReboot(const Sighting& sighting) {
  return ir::anyOf(sighting.api.status.containers,
                   [](const model::ContainerStatus& entry) {
                     return entry.exit == model::Exit::rebooted ||
                            entry.last == model::Exit::rebooted;
                   })
      .value();
}

}  // namespace podproof::explain
