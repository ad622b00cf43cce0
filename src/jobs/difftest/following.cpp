#include "jobs/difftest/following.hpp"

#include "jobs/difftest/narrowing.hpp"
#include "jobs/difftest/planting.hpp"
#include "jobs/difftest/trials.hpp"

namespace podproof::difftest {
namespace {

// Past any of these, what the subject does is not known in full.
constexpr int mostRounds = 16;
constexpr std::size_t mostFollowedDeviations = 1000;
constexpr std::size_t mostFollowedStates = 3'000'000;

/// The pairs of a state and a call that the subject has had.
class Asked {
 public:
  explicit Asked(const model::Config& config)
      : afterWidth_(std::ssize(ir::flatten(Transition(config.pod.containers.size()).after))) {}

  bool has(const ir::Valuation& row) const { return pairs_.contains(pairOf(row)); }
  void add(const std::vector<ir::Valuation>& rows) {
    for (const ir::Valuation& row : rows) pairs_.insert(pairOf(row));
  }

 private:
  ir::Valuation pairOf(const ir::Valuation& row) const {
    return {row.begin(), row.end() - afterWidth_};
  }

  std::ptrdiff_t afterWidth_;
  std::set<ir::Valuation> pairs_;
};

}  // namespace

Effect follow(const Suite& suite, Subject& subject, const Options& options,
              const std::vector<ir::Valuation>& tried, const std::vector<Effect>& first,
              const ir::Limits& limits) try {
  Effect all, further;
  for (const Effect& effect : first) all.add({effect.deviations});
  if (all.empty()) return further;
  const ir::Keeping keeping(limits);
  const model::Model plain(suite.config);
  ir::Limits capped = limits;
  capped.states = mostFollowedStates;
  Asked asked(suite.config);
  asked.add(tried);
  for (int round = 0; round < mostRounds && all.deviations.size() <= mostFollowedDeviations;
       ++round) {
    all = plantableIn(plain, std::move(all));
    Machine machine = machineOf(*modelWith(suite.config, all), suite.hurried, capped);
    if (machine.cutoff != ir::Cutoff::none) break;
    machine = narrowedTo(options.abilities, suite.config, std::move(machine));
    const auto isOld = [&](const ir::Valuation& row) { return asked.has(row); };
    SuiteResult counts;
    Effect found;
    Trials trials(suite, machine, subject, options, limits);
    for (Group& group : trials.runBut(isOld, counts)) {
      // What a subject does only after some histories stays as it was first seen.
      std::erase_if(group.effect.deviations, [&](const Deviation& deviation) {
        const std::vector<ir::NodeId> row = ir::flatten(deviation.expected);
        return isOld({row.begin(), row.end()});
      });
      found.add(group.effect);
    }
    further.add(found);
    if (found.deviations.empty()) {
      further.whole = further.whole && counts.untried == 0;
      return further;
    }
    all.add({found.deviations});
    asked.add(trials.tried());
  }
  further.whole = false;
  return further;
} catch (const ir::CutOff&) {
  return {.whole = false};
}

}  // namespace podproof::difftest
