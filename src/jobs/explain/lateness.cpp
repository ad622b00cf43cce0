#include "jobs/explain/lateness.hpp"

#include <algorithm>

namespace podproof::explain {
namespace {

using model::ContainerStatus;
using model::Exit;

const ContainerStatus& entryOf(const Sighting& sighting, std::size_t i) {
  return sighting.api.status.containers[i];
}

bool isYetToRun(const ContainerStatus& entry) {
  return entry.state.in(model::Shown::absent, model::Shown::creating).value() &&
         entry.last.value() == Exit::none && entry.restarts.value() == 0;
}

bool changes(const Sighting& before, const Sighting& after, std::size_t i) {
  if (after.afterGap) return true;
  if (isYetToRun(entryOf(before, i)) && isYetToRun(entryOf(after, i))) return false;
  return !ir::same(entryOf(before, i), entryOf(after, i)).value() || after.containers[i].changed ||
         after.containers[i].shift != 0;
}

/// It may be an earlier run than either shows.
bool showsEnd(const Sighting& before, const Sighting& after, std::size_t i) {
  const ContainerStatus& was = entryOf(before, i);
  const ContainerStatus& now = entryOf(after, i);
  if (!changes(before, after, i)) return false;
  if (!now.running().value() || after.afterGap) return true;
  if (!isYetToRun(was)) return after.containers[i].changed;
  return now.restarts.value() != 0 || now.last.value() != Exit::none;
}

std::optional<Exit> plainExitOf(const Sighting& before, const Sighting& after, std::size_t i) {
  const ContainerStatus& was = entryOf(before, i);
  const ContainerStatus& now = entryOf(after, i);
  // In a gap, runs can have come and gone without a trace.
  const bool isSameRun =
      !after.afterGap &&
      (isYetToRun(was) || (was.running().value() && !after.containers[i].changed));
  if (!isSameRun || !now.exit.in(Exit::success, Exit::error).value() ||
      now.restarts.value() != was.restarts.value() || now.last.value() != was.last.value())
    return {};
  return now.exit.value();
}

/// Of a run whose end is shown. Where the count does not simply stay, it could be any.
int mostRestartsIn(const Sighting& before, const Sighting& after, std::size_t i) {
  return plainExitOf(before, after, i) ? entryOf(after, i).restarts.value()
         : showsEnd(before, after, i)  ? countLimit
                                       : 0;
}

}  // namespace

Lateness::Lateness(const Machine& machine, std::span<const Sighting> sightings)
    : machine_(machine) {
  for (std::size_t at = 0; at + 1 < sightings.size(); ++at)
    ahead_.push_back(aheadOf(sightings, at));
  std::map<std::string, std::size_t> stems;
  for (const model::Step& step : machine.model()->steps()) {
    const std::string stem = step.name.substr(0, step.name.find('['));
    kinds_.push_back(stems.try_emplace(stem, kinds_.size()).first->second);
  }
}

std::vector<Lateness::Ahead> Lateness::aheadOf(std::span<const Sighting> sightings,
                                               std::size_t at) {
  std::vector<Ahead> all(sightings[at].containers.size());
  std::size_t changesPassed = 0;
  for (std::size_t next = at + 1; next < sightings.size(); ++next) {
    const Sighting& before = sightings[next - 1];
    const bool isSoon = changesPassed < containerWindow;
    bool anyChanges = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!changes(before, sightings[next], i)) continue;
      anyChanges = true;
      Ahead& ahead = all[i];
      const std::optional<Exit> plainExit = plainExitOf(before, sightings[next], i);
      if (isSoon) ahead.onlyExits = !ahead.changesSoon && plainExit;
      ahead.changesSoon = ahead.changesSoon || isSoon;
      ahead.mostRestarts = std::max(ahead.mostRestarts, mostRestartsIn(before, sightings[next], i));
      if (ahead.end != 0 || !showsEnd(before, sightings[next], i)) continue;
      ahead.end = next;
      ahead.endsSoon = isSoon;
      ahead.plainExit = plainExit;
      ahead.restarts = entryOf(sightings[next], i).restarts.value();
    }
    changesPassed += anyChanges ? 1 : 0;
    if (changesPassed > faultWindow) break;
  }
  return all;
}

bool Lateness::mustWait(const search::Attempt& attempt, std::size_t container, std::size_t kind) {
  return first_.try_emplace({attempt.from, kind}, container).first->second != container;
}

bool Lateness::refusesExit(const search::Attempt& attempt, std::size_t container,
                           const Ahead& ahead) {
  const model::Step& step = machine_.model()->steps()[attempt.step];
  const Machine::Counters& counters = machine_.counters(container);
  const bool isDemanded = step.fair || step.name.starts_with("container.stop-cleanly");
  if (!ahead.endsSoon && !isDemanded) return true;
  const int run = machine_.read(attempt.from, counters.recorded);
  const bool isNeverShown = ahead.end == 0 || run > ahead.mostRestarts;
  if (isNeverShown) return !step.fair || mustWait(attempt, container, kinds_[attempt.step]);
  if (!ahead.plainExit || run != ahead.restarts) return false;
  return static_cast<Exit>(machine_.read(attempt.to, counters.recordedExit)) != ahead.plainExit ||
         mustWait(attempt, container, kinds_.size() + ahead.end);
}

bool Lateness::refuses(const search::Attempt& attempt) {
  const std::optional<std::size_t> container = machine_.containerThatCanWait(attempt.step);
  if (!container) return false;
  const Ahead& ahead = ahead_[attempt.mark][*container];
  const model::Step& step = machine_.model()->steps()[attempt.step];
  if (step.actor == model::actor::container) return refusesExit(attempt, *container, ahead);
  if (ahead.changesSoon && (!ahead.onlyExits || step.fault)) return false;
  return !step.fair || mustWait(attempt, *container, kinds_[attempt.step]);
}

}  // namespace podproof::explain
