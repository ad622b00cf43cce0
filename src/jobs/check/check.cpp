#include "jobs/check/check.hpp"

#include <algorithm>
#include <stdexcept>

#include "bridge/whole/known_fields.hpp"
#include "engine/ir/evaluate.hpp"
#include "engine/search/simulate.hpp"
#include "engine/smt/bounded.hpp"
#include "jobs/check/beliefs.hpp"
#include "jobs/check/decide.hpp"
#include "jobs/check/stream.hpp"

namespace podproof::check {
namespace {

Verdict verdictOf(const model::Property& property, const ir::Outcome::Finding& finding,
                  ir::Cutoff cutoff) {
  const bool witness = property.standing == model::Standing::witness;
  if (finding.path) return witness ? Verdict::holds : Verdict::violated;
  if (finding.unreachable) return witness ? Verdict::violated : Verdict::holds;
  return !witness && finding.clearTo && cutoff == ir::Cutoff::depth ? Verdict::bounded
                                                                    : Verdict::inconclusive;
}

bool isDecided(const Result& result) { return result.trace.has_value(); }

Decisions runEngine(const model::Model& model, const Job& job, Engine engine,
                    const ir::Limits& limits) {
  if (engine == Engine::explicitStates)
    return decide(model, job.properties, job.without, limits, job.inPassing);
  // These store no states, so only a smaller circuit helps them.
  reduce::Reductions without = job.without;
  without.insert(reduce::Reduction::deadVariables);
  const auto [system, used] =
      reduced(model, model.withGoals(job.properties), Recipe::quick, without);
  return {
      engine == Engine::z3 ? smt::searchBounded(system, limits) : search::simulate(system, limits),
      {job.properties.size(), {used, engine == Engine::z3}}};
}

/// Each of the properties has its formula.
Run runFormulas(const Job& job, Engine engine, const ir::Limits& limits) {
  std::shared_ptr<const model::Model> model;
  Decisions decisions;
  try {
    const ir::Keeping keeping(limits);
    model = std::make_shared<const model::Model>(job.config);
    decisions = runEngine(*model, job, engine, limits);
  } catch (const ir::CutOff& cut) {
    decisions.outcome.cutoff = cut.cause;
    decisions.outcome.findings.resize(job.properties.size());
  }
  const ir::Outcome& outcome = decisions.outcome;

  Run run{job, {}, outcome.states, outcome.transitions, outcome.cutoff};
  for (std::size_t i = 0; i < job.properties.size(); ++i) {
    const ir::Outcome::Finding& finding = outcome.findings[i];
    const model::Property* property = job.properties[i];
    Result& result = run.results.emplace_back(
        Result{property, verdictOf(*property, finding, outcome.cutoff), job.config.bounds});
    if (!finding.path && !finding.unreachable) result.clearTo = finding.clearTo;
    if (result.verdict != Verdict::inconclusive) result.reductions = decisions.methods[i].used;
    if (!finding.path) continue;

    // No trace is shown on an engine's word.
    const ir::System whole = model->withGoals({property});
    if (!ir::reaches(whole, *finding.path, whole.goals[0]))
      throw std::logic_error("the trace for " + std::string(property->name) + " does not replay");
    result.trace = Trace{job.scenario, property, model, *finding.path};
    result.shortest = decisions.methods[i].shortest;
  }
  if (!outcome.fired.empty()) {
    run.neverFired.emplace();
    for (std::size_t i = 0; i < outcome.fired.size(); ++i) {
      if (!outcome.fired[i]) run.neverFired->push_back(model->steps()[i].name);
    }
  }
  return run;
}

Run runBelief(Job job, const Belief& belief, const ir::Limits& limits) {
  Run run{job, {{&belief, Verdict::inconclusive, job.config.bounds}}};
  run.results[0].lacks = bridge::lackedFor(belief.rule, job.config);
  if (!run.results[0].lacks.empty()) return run;
  try {
    const ir::Keeping keeping(limits);
    const Tabulated table = tabulate(belief, model::Model(job.config), job.without, limits);
    if (table.belief) {
      job.properties = {table.belief.get()};
      run = runFormulas(job, Engine::explicitStates, limits);
    } else {
      run.cutoff = table.cutoff;
      run.results[0].reductions = table.used;
      if (table.cutoff == ir::Cutoff::none) run.results[0].verdict = Verdict::holds;
    }
    run.states += table.states;
    Result& result = run.results[0];
    result.property = &belief;
    if (result.trace) {
      result.trace->rule = table.belief;
      const ir::Limits none;
      const ir::Keeping toTheEnd(none);
      result.stream = streamOf(*result.trace);
    }
  } catch (const ir::CutOff& cut) {
    run.cutoff = cut.cause;
  }
  return run;
}

}  // namespace

std::size_t defaultDepthOf(Engine engine) {
  return engine == Engine::z3 ? smt::defaultDepth : ir::Limits().depth;
}

Run runJob(const Job& job, Engine engine, const ir::Limits& limits) {
  Job own = job;
  auto left = std::erase_if(own.properties, [](auto* each) { return asBelief(*each) != nullptr; });
  if (left == 0) return runFormulas(job, engine, limits);
  Run run{job};
  if (!own.properties.empty()) run = runFormulas(own, engine, shareOf(limits, 0.5));
  for (const model::Property* property : job.properties) {
    if (asBelief(*property) == nullptr) continue;
    const double share = 1 / static_cast<double>(left--);
    Run part = runBelief(job, *asBelief(*property), shareOf(limits, share));
    run.results.push_back(std::move(part.results[0]));
    run.states += part.states;
    run.transitions += part.transitions;
    if (part.cutoff != ir::Cutoff::none) run.cutoff = part.cutoff;
  }
  run.job = job;
  return run;
}

Run widen(Job job, const std::vector<model::Bounds>& ladder, std::size_t needed, Engine engine,
          const ir::Limits& limits) {
  Run widest{job};
  widest.job.config.bounds = ladder.at(needed);
  for (const model::Property* property : job.properties) {
    widest.results.push_back({property, Verdict::inconclusive, ladder[needed]});
  }
  for (std::size_t rung = 0; rung < ladder.size() && !job.properties.empty(); ++rung) {
    job.config.bounds = ladder[rung];
    const Run run = runJob(job, engine, limits);
    const bool finished = run.cutoff == ir::Cutoff::none || run.cutoff == ir::Cutoff::depth;
    const bool counts = rung == needed || (rung > needed && finished);
    for (const Result& result : run.results) {
      if (counts || isDecided(result) || (rung > needed && result.verdict == Verdict::holds))
        *std::ranges::find(widest.results, result.property, &Result::property) = result;
      // A counterexample stays one under wider bounds.
      if (isDecided(result)) std::erase(job.properties, result.property);
    }
    widest.cutoff = run.cutoff;
    if (counts || rung < needed) {
      widest.states = run.states;
      widest.transitions = run.transitions;
      widest.neverFired = run.neverFired;
    }
    if (counts) widest.job.config.bounds = ladder[rung];
    if (!finished) {
      if (rung > needed) widest.unfinished = ladder[rung];
      break;
    }
  }
  return widest;
}

ir::Limits shareOf(ir::Limits limits, double fraction) {
  using Clock = ir::Limits::Clock;
  const Clock::time_point now = Clock::now();
  if (now < limits.deadline && limits.deadline != Clock::time_point::max()) {
    limits.deadline =
        now + std::chrono::duration_cast<Clock::duration>((limits.deadline - now) * fraction);
  }
  return limits;
}

std::vector<const model::Property*> propertiesNamed(const std::vector<std::string>& names) {
  std::vector<const model::Property*> properties;
  properties.reserve(names.size());
  for (const std::string& name : names) properties.push_back(&model::propertyNamed(name));
  return properties;
}

}  // namespace podproof::check
