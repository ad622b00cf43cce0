#include "jobs/difftest/judge.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/ir/evaluate.hpp"
#include "jobs/check/decide.hpp"
#include "jobs/difftest/planting.hpp"

namespace podproof::difftest {
namespace {

using Guarantees = std::vector<const model::Property*>;

/// Of any one search. What that leaves open is reported as such.
constexpr std::size_t mostJudgedStates = 1'000'000;

class Judge {
 public:
  Judge(const Suite& suite, ir::Limits limits)
      : suite_(suite), limits_(std::move(limits)), plain_(suite.config) {
    limits_.states = mostJudgedStates;
  }

  Effect plantable(Effect effect) const { return plantableIn(plain_, std::move(effect)); }

  Judgement search(const Effect& effect, const Guarantees& guarantees) const {
    Judgement judgement{.complete = effect.whole};
    if (effect.empty() || guarantees.empty()) return judgement;
    const auto model = modelWith(suite_.config, effect);
    const check::Decisions decisions = check::decide(*model, guarantees, {}, limits_);
    for (std::size_t i = 0; i < guarantees.size(); ++i) {
      const ir::Outcome::Finding& finding = decisions.outcome.findings[i];
      if (!finding.path) {
        judgement.complete = judgement.complete && finding.unreachable;
        continue;
      }
      const ir::System whole = model->withGoals({guarantees[i]});
      if (!ir::reaches(whole, *finding.path, whole.goals[0]))
        throw std::logic_error("the trace of a difference does not replay");
      judgement.breaks.push_back({.property = guarantees[i],
                                  .verdict = check::Verdict::violated,
                                  .bounds = suite_.config.bounds,
                                  .trace = {{suite_.name, guarantees[i], model, *finding.path}}});
    }
    return judgement;
  }

  /// What the release breaks by itself is not the subject's doing.
  void keepOnlyNew(Judgement& judgement) const {
    const Guarantees broken = brokenIn(judgement);
    if (broken.empty()) return;
    const ir::Outcome outcome = check::decide(plain_, broken, {}, limits_).outcome;
    for (std::size_t i = broken.size(); i-- > 0;) {
      if (outcome.findings[i].unreachable) continue;
      judgement.complete = judgement.complete && outcome.findings[i].path;
      judgement.breaks.erase(judgement.breaks.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  static Guarantees brokenIn(const Judgement& judgement) {
    Guarantees broken;
    for (const check::Result& result : judgement.breaks) broken.push_back(result.property);
    return broken;
  }

 private:
  const Suite& suite_;
  ir::Limits limits_;
  model::Model plain_;
};

Guarantees guaranteesOf(const model::Config& config) {
  Guarantees guarantees;
  for (const model::Property& property : model::propertyTable()) {
    if (property.standing == model::Standing::guarantee) guarantees.push_back(&property);
  }
  return model::concerning(config, guarantees);
}

}  // namespace

std::vector<Judgement> judge(const Suite& suite, const std::vector<Effect>& effects,
                             const Effect& further, const ir::Limits& limits) try {
  const ir::Keeping keeping(limits);
  const Judge judge(suite, limits);
  std::vector<Effect> planted;
  Effect all = judge.plantable(further);
  for (const Effect& effect : effects) all.add(planted.emplace_back(judge.plantable(effect)));
  // The subject has them all at once, so only what they break together needs a cause.
  Judgement together = judge.search(all, guaranteesOf(suite.config));
  judge.keepOnlyNew(together);
  if (planted.size() == 1) return {together};

  std::vector<Judgement> judgements;
  std::vector<check::Result> shared = together.breaks;
  for (const Effect& effect : planted) {
    Judgement& own = judgements.emplace_back(judge.search(effect, Judge::brokenIn(together)));
    if (!effect.empty()) own.complete = own.complete && together.complete;
    for (const check::Result& broken : own.breaks)
      std::erase_if(shared, [&](auto& other) { return other.property == broken.property; });
  }
  for (std::size_t i = 0; i < planted.size(); ++i) {
    std::vector<check::Result>& breaks = judgements[i].breaks;
    if (!planted[i].empty()) breaks.insert(breaks.end(), shared.begin(), shared.end());
  }
  return judgements;
} catch (const ir::CutOff&) {
  return std::vector<Judgement>(effects.size());
}

}  // namespace podproof::difftest
