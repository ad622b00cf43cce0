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
      (entry.last.value() == exit &&
       machine_.read(row, machine_.counters(container).recorded) < entry.restarts.value());
  if (entry.exit.in(Exit::success, Exit::error).value() && !isShown) return false;
  const model::Config& m = machine_.model()->config();
  for (std::size_t i = 0; i < container && m.role(container) == model::Role::app; ++i) {
    const bool runs = machine_.read(row, machine_.counters(i).recordedState) ==
                      static_cast<int>(model::Recorded::running);
    if (runs && m.role(i) == model::Role::app && ahead.news[i] == News::end &&
        shown[i].exit.in(Exit::success, Exit::error).value() && !ahead.needsReboot)
      return false;
  }
  return true;
}

bool Laziness::refuses(const search::Attempt& attempt) const {
  const Ahead& ahead = ahead_[attempt.mark];
  const model::Step& step = machine_.model()->steps()[attempt.step];
  if (attempt.paid && ahead.needsReboot) return step.fault != model::Fault::reboot;
  const std::optional<std::size_t> container = machine_.containerThatCanWait(attempt.step);
  if (!container) return false;
  if (ahead.news[*container] == News::none) return true;
  if (step.actor != model::actor::container) return ahead.keepsRecords[*container] && !step.fault;
  return ahead.news[*container] != News::end || !isWantedExit(ahead, attempt.to, *container);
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
