#include "jobs/difftest/difftest.hpp"

#include "jobs/difftest/following.hpp"
#include "jobs/difftest/judge.hpp"
#include "jobs/difftest/narrowing.hpp"
#include "jobs/difftest/trials.hpp"

namespace podproof::difftest {

SuiteResult runSuite(const Suite& suite, Subject& subject, const ir::Limits& limits,
                     const Options& options) {
  Machine machine = machineOf(suite.config, suite.hurried, limits);
  if (machine.cutoff != ir::Cutoff::none)
    return {.name = suite.name, .modelStates = machine.modelStates, .cutoff = machine.cutoff};
  if (suite.anyOrder) machine = inAnyOrder(suite.config, machine);
  if (suite.pods.size() > 1) machine = interleaved(machine);
  machine = narrowedTo(options.abilities, suite.config, std::move(machine));
  SuiteResult result{suite.name, machine.modelStates, machine.edges.vertices(),
                     machine.labels.size()};
  Trials trials(suite, machine, subject, options, limits);
  std::vector<Effect> effects;
  for (Group& group : trials.run(result)) {
    result.mismatches.push_back(trials.shrunk(group));
    effects.push_back(std::move(group.effect));
  }
  if (options.failsFast || effects.empty()) return result;
  const Effect further = follow(suite, subject, options, trials.tried(), effects, limits);
  std::vector<Judgement> judgements = judge(suite, effects, further, limits);
  for (std::size_t i = 0; i < effects.size(); ++i) {
    if (!judgements[i].complete && result.cutoff == ir::Cutoff::none)
      result.cutoff = limits.expired();
    result.mismatches[i].judgement = std::move(judgements[i]);
  }
  return result;
}

}  // namespace podproof::difftest
