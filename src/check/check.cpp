#include "check/check.hpp"

#include <algorithm>
#include <stdexcept>

#include "ir/evaluate.hpp"
#include "search/explore.hpp"
#include "search/simulate.hpp"
#include "smt/bounded.hpp"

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

}  // namespace

Run runJob(const Job& job, Engine engine, const ir::Limits& limits) {
  const auto model = std::make_shared<const model::Model>(job.config);
  const ir::System system = model->forSearch(job.properties);
  const ir::Outcome outcome = engine == Engine::z3       ? smt::searchBounded(system, limits)
                              : engine == Engine::random ? search::simulate(system, limits)
                                                         : search::explore(system, limits);

  Run run{job, {}, outcome.states, outcome.transitions, outcome.cutoff};
  for (std::size_t i = 0; i < job.properties.size(); ++i) {
    const ir::Outcome::Finding& finding = outcome.findings[i];
    const model::Property* property = job.properties[i];
    Result& result = run.results.emplace_back(
        Result{property, verdictOf(*property, finding, outcome.cutoff), job.config.bounds});
    if (!finding.path && !finding.unreachable) result.clearTo = finding.clearTo;
    if (!finding.path) continue;

    // No trace is shown on an engine's word. Fairness is judged in the slice, where it was found.
    const ir::System whole = model->withGoals({property});
    const bool lasso = finding.path->loop.has_value();
    if (!ir::reaches(lasso ? system : whole, *finding.path,
                     lasso ? system.goals[i] : whole.goals[0])) {
      throw std::logic_error("the trace for " + std::string(property->name) + " does not replay");
    }
    result.trace = Trace{job.scenario, property, model, ir::closeLoop(whole, *finding.path)};
  }
  if (!outcome.fired.empty()) {
    run.neverFired.emplace();
    for (std::size_t i = 0; i < outcome.fired.size(); ++i) {
      if (!outcome.fired[i]) run.neverFired->push_back(system.actions[i].name);
    }
  }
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
      if (counts || isDecided(result))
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
