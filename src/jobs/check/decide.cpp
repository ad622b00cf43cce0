#include "jobs/check/decide.hpp"

#include <algorithm>
#include <utility>

#include "engine/ir/evaluate.hpp"
#include "engine/reduce/blur.hpp"
#include "engine/reduce/lift.hpp"
#include "engine/reduce/lockstep.hpp"
#include "engine/search/explore.hpp"
#include "engine/smt/induction.hpp"
#include "jobs/check/obligation.hpp"

namespace podproof::check {
namespace {

using Goals = std::vector<std::size_t>;

/// About as many as can be searched in the time that the thorough analysis takes, and a proof.
constexpr std::size_t fewStates = 200'000;
constexpr std::size_t someStates = 1'500'000;
constexpr std::size_t allStates = SIZE_MAX;

class Decider {
 public:
  /// `whole` has a goal for each property. It is the model, or one case of it.
  Decider(const model::Model& model, const std::vector<const model::Property*>& properties,
          ir::System whole, const reduce::Reductions& without, const ir::Limits& limits,
          Decisions& decisions)
      : model_(model),
        properties_(properties),
        without_(without),
        limits_(limits),
        whole_(std::move(whole)),
        outcome_(decisions.outcome),
        methods_(decisions.methods) {}

  void run(const std::set<const model::Property*>& inPassing) {
    if (limits_.depth != SIZE_MAX || without_ == reduce::allReductions())
      return search(Recipe::quick, open(), allStates);
    search(Recipe::quick, open(), fewStates);
    if (model_.config().pod.containers.size() >= widePod) {
      searchInLockstep({});
      prove();
      searchInLockstep(model_.config().apps().front());
      search(Recipe::exact, open(), someStates);
    } else {
      search(Recipe::exact, open(), someStates);
      prove();
    }
    givenUp_ = inPassing;
    search(Recipe::adding, openSafety(), someStates);
    search(Recipe::hurried, openSafety(), someStates);
    const std::vector<reduce::Group> faults = faultsApart(model_);
    if (faults.size() > 1 && !without_.contains(reduce::Reduction::byFault)) {
      searchLiveness(Recipe::adding, someStates);
      exhaustEach(faults);
    } else {
      exhaust();
    }
    if (open().empty()) {
      outcome_.cutoff = ir::Cutoff::none;
    } else if (outcome_.cutoff == ir::Cutoff::none && limits_.states != allStates) {
      outcome_.cutoff = ir::Cutoff::states;
    }
  }

 private:
  void exhaust() {
    for (const Recipe recipe : {Recipe::adding, Recipe::exact}) {
      searchLiveness(recipe, allStates);
      search(recipe, openSafety(), allStates);
    }
    // What passes a cap on the states with all the goals may not with one.
    if (const Goals left = openSafety(); left.size() > 1 && limits_.states != allStates) {
      for (const std::size_t goal : left) {
        for (const Recipe recipe : {Recipe::adding, Recipe::exact}) {
          if (std::ranges::count(open(), goal) > 0) search(recipe, {goal}, allStates);
        }
      }
    }
  }

  void exhaustEach(const std::vector<reduce::Group>& faults) {
    std::vector<std::size_t> cleared(properties_.size());
    for (std::size_t i = 0; i < faults.size() && !open().empty(); ++i) {
      Decisions part{outcome_, methods_};
      Decider one(model_, properties_, reduce::withOnly(whole_, faults, i), without_, limits_,
                  part);
      one.givenUp_ = givenUp_;
      one.exhaust();
      for (const std::size_t goal : open()) {
        const ir::Outcome::Finding& finding = part.outcome.findings[goal];
        cleared[goal] += finding.unreachable ? 1 : 0;
        outcome_.findings[goal].path = finding.path;
        outcome_.findings[goal].unreachable = cleared[goal] == faults.size();
        if (i == 0 || finding.path) methods_[goal] = {{reduce::Reduction::byFault}, false};
        methods_[goal].used.merge(part.methods[goal].used);
      }
      outcome_.states = part.outcome.states;
      outcome_.transitions = part.outcome.transitions;
      outcome_.cutoff = part.outcome.cutoff;
    }
  }

  /// A search for fewer goals forgets more.
  void searchLiveness(Recipe recipe, std::size_t mostStates) {
    for (const std::size_t goal : open()) {
      if (isLiveness(goal)) search(recipe, {goal}, mostStates);
    }
  }

  bool isLiveness(std::size_t goal) const { return properties_[goal]->recurs != nullptr; }

  Goals open() const {
    Goals goals;
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      const ir::Outcome::Finding& finding = outcome_.findings[i];
      if (!finding.path && !finding.unreachable && !givenUp_.contains(properties_[i]))
        goals.push_back(i);
    }
    return goals;
  }

  Goals openSafety() const {
    Goals goals = open();
    std::erase_if(goals, [&](std::size_t goal) { return isLiveness(goal); });
    return goals;
  }

  void note(ir::Cutoff cutoff) {
    if (cutoff == ir::Cutoff::time || cutoff == ir::Cutoff::interrupt) throw ir::CutOff{cutoff};
    // Another method may need less memory.
    if (cutoff != ir::Cutoff::none && cutoff != ir::Cutoff::states) outcome_.cutoff = cutoff;
  }

  void search(Recipe recipe, const Goals& goals, std::size_t mostStates) {
    if (goals.empty()) return;
    const Reduced smaller = reduced(model_, withGoals(whole_, goals), recipe, without_);
    ir::Limits limits = limits_;
    limits.states = std::min(limits.states, mostStates);
    const ir::Outcome found = search::explore(smaller.system, limits);
    outcome_.states += found.states;
    outcome_.transitions += found.transitions;
    if (recipe == Recipe::quick) outcome_.fired = found.fired;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      const ir::Outcome::Finding& finding = found.findings[i];
      ir::Outcome::Finding& kept = outcome_.findings[goals[i]];
      if (recipe != Recipe::hurried) {
        kept.unreachable = finding.unreachable;
        kept.clearTo = std::max(kept.clearTo, finding.clearTo);
      }
      if (finding.path) kept.path = inModel(recipe, smaller.system, *finding.path, goals[i]);
      const bool sawAll = !isLiveness(goals[i]) || found.cutoff == ir::Cutoff::none;
      methods_[goals[i]] = {smaller.used, recipe != Recipe::hurried && sawAll};
    }
    note(found.cutoff);
  }

  void searchInLockstep(std::optional<std::size_t> apart) {
    if (open().empty() || without_.contains(reduce::Reduction::lockstep)) return;
    const std::vector<reduce::Group> groups = likeSteps(model_, apart);
    const ir::System together = reduce::inLockstep(whole_, groups);
    reduce::Reductions without = without_;
    without.insert(reduce::Reduction::outOfReach);
    ir::Limits limits = limits_;
    limits.states = std::min(limits.states, fewStates);
    for (const Recipe recipe : {Recipe::quick, Recipe::hurried}) {
      const Goals goals = recipe == Recipe::quick ? open() : openSafety();
      if (goals.empty()) return;
      const Reduced smaller = reduced(model_, withGoals(together, goals), recipe, without);
      const ir::Outcome found = search::explore(smaller.system, limits);
      outcome_.states += found.states;
      outcome_.transitions += found.transitions;
      for (std::size_t i = 0; i < goals.size(); ++i) {
        const std::optional<ir::Path>& path = found.findings[i].path;
        if (!path) continue;
        outcome_.findings[goals[i]].path =
            reduce::unfolded(whole_, groups, reduce::lifted(together, smaller.system, *path),
                             whole_.goals[goals[i]]);
        methods_[goals[i]] = {smaller.used, false};
        methods_[goals[i]].used.insert(reduce::Reduction::lockstep);
      }
      note(found.cutoff);
    }
  }

  static ir::System withGoals(ir::System system, const Goals& goals) {
    const std::vector<ir::Goal> all = std::exchange(system.goals, {});
    for (const std::size_t goal : goals) system.goals.push_back(all[goal]);
    return system;
  }

  /// Empty for a run that only an abstraction has.
  std::optional<ir::Path> inModel(Recipe recipe, const ir::System& smaller, ir::Path path,
                                  std::size_t goal) const {
    if (recipe != Recipe::adding) return reduce::lifted(whole_, smaller, path);
    const std::vector<std::uint32_t> origins = reduce::origins(smaller);
    for (std::uint32_t& action : path.actions) action = origins[action];
    if (path.loop || !ir::reaches(whole_, path, whole_.goals[goal])) return {};
    return path;
  }

  void prove() {
    Goals goals = openSafety();
    std::erase_if(goals, [&](std::size_t goal) {
      return properties_[goal]->standing != model::Standing::guarantee;
    });
    if (goals.empty() || without_.contains(reduce::Reduction::induction)) return;
    std::vector<const model::Property*> properties;
    for (const std::size_t goal : goals) properties.push_back(properties_[goal]);
    const Obligation obligation = lifecycleObligation(model_, properties);
    const smt::Induction induction = smt::induct(obligation.system, obligation.lemmas, limits_);
    note(induction.cutoff);
    for (std::size_t i = 0; i < goals.size() && induction.cutoff == ir::Cutoff::none; ++i) {
      outcome_.findings[goals[i]].unreachable = !induction.goals[i];
      methods_[goals[i]] = {{reduce::Reduction::slimCopies, reduce::Reduction::induction}};
    }
  }

  const model::Model& model_;
  const std::vector<const model::Property*>& properties_;
  const reduce::Reductions& without_;
  const ir::Limits& limits_;
  ir::System whole_;
  std::set<const model::Property*> givenUp_;
  ir::Outcome& outcome_;
  std::vector<Decisions::Method>& methods_;
};

}  // namespace

Decisions decide(const model::Model& model, const std::vector<const model::Property*>& properties,
                 const reduce::Reductions& without, const ir::Limits& limits,
                 const std::set<const model::Property*>& inPassing) {
  Decisions decisions;
  decisions.outcome.findings.resize(properties.size());
  decisions.methods.resize(properties.size());
  try {
    Decider(model, properties, model.withGoals(properties), without, limits, decisions)
        .run(inPassing);
  } catch (const ir::CutOff& cut) {
    decisions.outcome.cutoff = cut.cause;
  }
  return decisions;
}

search::Observed observe(const model::Model& model, const ir::System& system,
                         const reduce::Reductions& without, const ir::Limits& limits,
                         reduce::Reductions& used) {
  ir::Limits capped = limits;
  capped.states = fewStates;
  Reduced smaller = reduced(model, system, Recipe::quick, without);
  search::Observed observed = search::observe(smaller.system, capped);
  if (observed.cutoff == ir::Cutoff::states) {
    smaller = reduced(model, system, Recipe::exact, without);
    observed = search::observe(smaller.system, limits);
  }
  used.merge(smaller.used);
  return observed;
}

}  // namespace podproof::check
