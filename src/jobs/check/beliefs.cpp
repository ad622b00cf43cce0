#include "jobs/check/beliefs.hpp"

#include <algorithm>

#include "bridge/whole/known_fields.hpp"
#include "engine/ir/evaluate.hpp"
#include "engine/reduce/lockstep.hpp"
#include "engine/search/observe.hpp"
#include "jobs/check/belief_judge.hpp"
#include "jobs/check/passes.hpp"

namespace podproof::check {
namespace {

using model::Api;
using Change = std::vector<Api>;

struct Attempt {
  Recipe recipe;
  std::size_t mostStates;
  /// It is only for wide pods, and loses runs.
  bool inLockstep = false;
};

/// Most rules that can fail do so early. The searches go breadth first, so what the first states
/// show includes the end of a shortest trace.
constexpr Attempt attempts[] = {{Recipe::quick, 10'000},
                                {Recipe::quick, 200'000, true},
                                {Recipe::hurried, 200'000, true},
                                {Recipe::quick, 200'000},
                                {Recipe::exact, SIZE_MAX}};

Reduced reducedFor(const Attempt& attempt, const model::Model& model, const ir::System& system,
                   reduce::Reductions without) {
  if (!attempt.inLockstep) return reduced(model, system, attempt.recipe, without);
  without.insert(reduce::Reduction::outOfReach);
  return reduced(model, reduce::inLockstep(system, likeSteps(model, {})), attempt.recipe, without);
}

/// What the rule sees before and after a step, and whether that differs.
std::pair<Change, ir::Bool> changeSeen(const cel::Rule& rule, const model::Config& m,
                                       const Api& before, const Api& after) {
  Change change{bridge::seenBy(rule, m, before),
                bridge::seenBy(rule, m, bridge::lastSeen(before, after))};
  const ir::Bool differs = before.present() && !ir::same(change[0], change[1]);
  if (!rule.usesOldSelf) ir::clear(change[0]);
  return {std::move(change), differs};
}

std::shared_ptr<const Belief> withFormula(const cel::Rule& rule, std::vector<Change> breaking,
                                          bool brokenAtOnce) {
  auto belief = std::make_shared<Belief>(rule);
  if (brokenAtOnce) {
    belief->always = [](const model::Config&, const model::State&) { return ir::Bool(false); };
    return belief;
  }
  belief->everyStep = [&rule = belief->rule, breaking = std::move(breaking)](
                          const model::Config& m, const model::Transition& t) -> ir::Bool {
    const auto [change, differs] = changeSeen(rule, m, t.before.api, t.after.api);
    if (differs.id() == ir::never) return true;
    if (differs.id() == ir::always && std::ranges::all_of(ir::flatten(change), ir::isConstant))
      return !BeliefJudge(rule, m).judge(change.data(), change[1]);
    ir::Bool broken = false;
    for (const Change& known : breaking) broken = broken || ir::same(change, known);
    return !(differs && broken);
  };
  return belief;
}

bool breaksAtOnce(const BeliefJudge& judge, const model::Model& model) {
  return judge.judge(nullptr, model.stateOf(model.system().initial()).api).has_value();
}

ir::System watching(const cel::Rule& rule, const model::Model& model) {
  ir::System system = model.system();
  const ir::Tracing tracing(system.expressions);
  for (std::size_t i = 0; i < model.steps().size(); ++i) {
    const auto [change, differs] =
        changeSeen(rule, model.config(), model.before().api, model.after(i).api);
    const ir::NodeId happens = system.expressions.both(system.actions[i].guard, differs.id());
    if (happens != ir::never)
      system.goals.push_back({rule.name, ir::Goal::Kind::observed, happens, ir::flatten(change)});
  }
  return system;
}

}  // namespace

Tabulated tabulate(const Belief& belief, const model::Model& model,
                   const reduce::Reductions& without, const ir::Limits& limits) {
  const BeliefJudge judge(belief.rule, model.config());
  if (breaksAtOnce(judge, model)) return {withFormula(belief.rule, {}, true)};
  const ir::System system = watching(belief.rule, model);
  Tabulated result;
  if (system.goals.empty()) return result;

  const bool mayLockstep = model.config().pod.containers.size() >= widePod &&
                           !without.contains(reduce::Reduction::lockstep);
  for (const Attempt& attempt : attempts) {
    if (attempt.inLockstep && !mayLockstep) continue;
    ir::Limits capped = limits;
    capped.states = std::min(capped.states, attempt.mostStates);
    const Reduced smaller = reducedFor(attempt, model, system, without);
    const search::Observed observed = search::observe(smaller.system, capped);
    result = {nullptr, result.states + observed.states, observed.cutoff, smaller.used};
    std::vector<Change> breaking;
    for (const ir::Valuation& row : observed.rows) {
      Change change(2, Api(model.config().pod.containers.size()));
      ir::fill(change, row);
      if (judge.judge(change.data(), change[1])) breaking.push_back(std::move(change));
    }
    if (!breaking.empty()) result.belief = withFormula(belief.rule, std::move(breaking), false);
    const bool sawTooFew = result.cutoff == ir::Cutoff::states ||
                           (attempt.inLockstep && result.cutoff == ir::Cutoff::none);
    if (result.belief || !sawTooFew) break;
  }
  return result;
}

std::shared_ptr<const Belief> tabulateRun(const Belief& belief, const model::Model& model,
                                          const ir::Path& path) {
  const BeliefJudge judge(belief.rule, model.config());
  const std::vector<ir::Valuation> states = ir::run(model.system(), path.actions);
  std::vector<Change> breaking;
  for (std::size_t i = 1; i < states.size(); ++i) {
    auto [change, differs] =
        changeSeen(belief.rule, model.config(), model.stateOf(states[i - 1]).api,
                   model.stateOf(states[i]).api);
    if (differs.value() && judge.judge(change.data(), change[1]))
      breaking.push_back(std::move(change));
  }
  return withFormula(belief.rule, std::move(breaking), breaksAtOnce(judge, model));
}

}  // namespace podproof::check
