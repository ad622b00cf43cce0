#include "jobs/check/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/slice.hpp"
#include "jobs/check/beliefs.hpp"
#include "jobs/check/follower.hpp"
#include "jobs/check/migration.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::check {
namespace {

/// Takes the steps of a trace that has today's steps, as far as it can.
Replay followed(const StoredTrace& stored, const std::optional<model::Cluster>& cluster) {
  model::Config config = stored.config;
  config.cluster = cluster.value_or(config.cluster);
  Replay result{{stored.scenario, stored.property, std::make_shared<const model::Model>(config)}};
  Follower run(*result.trace.model);
  for (std::size_t index = 0; index < stored.states.size(); ++index) {
    std::string cause;
    if (index > 0 && !run.take(stored.story.scenes[index - 1].action))
      cause = run.whyNot(stored.story.scenes[index - 1].action);
    if (cause.empty() && !cluster) cause = run.differenceFrom(stored.states[index]);
    result.trace.path = run.path();
    if (cause.empty()) continue;
    result.divergence = fmt::format("{}: step {}: {}", stored.places[index], index, cause);
    return result;
  }
  result.trace.path.loop = stored.story.loop;
  return result;
}

/// That another release cannot take a step says something only if it is a step of the trace's own.
void requireKnownSteps(const StoredTrace& stored, const model::Model& other) {
  const model::Model own(stored.config);
  for (std::size_t i = 0; i < stored.story.scenes.size(); ++i) {
    const std::string& name = stored.story.scenes[i].action;
    if (std::ranges::count(own.steps(), name, &model::Step::name) +
            std::ranges::count(other.steps(), name, &model::Step::name) ==
        0) {
      throw InputError(printable(fmt::format("{}: step {}: '{}' is no step of the model",
                                             stored.places[i + 1], i + 1, name)));
    }
  }
}

/// With the steps that `stored` has in today's model, and no states.
StoredTrace inTodaysSteps(StoredTrace stored) {
  const Replay own = migrated(stored);
  if (!own.divergence.empty()) throw InputError(printable(own.divergence));
  stored.story = tell(*own.trace.model, own.trace.path);
  stored.states.assign(stored.story.scenes.size() + 1, {});
  stored.places.assign(stored.states.size(), stored.places.front() + ", once migrated");
  stored.modelVersion = model::modelVersion;
  return stored;
}

Replay replayAsStored(const StoredTrace& stored, const std::optional<model::Cluster>& cluster) {
  const bool hasOldSteps = stored.modelVersion == 1;
  Replay result = !hasOldSteps ? followed(stored, cluster)
                  : cluster    ? followed(inTodaysSteps(stored), cluster)
                               : migrated(stored);
  if (cluster && !hasOldSteps) requireKnownSteps(stored, *result.trace.model);
  Trace& trace = result.trace;
  if (const Belief* belief = asBelief(*stored.property)) {
    trace.rule = tabulateRun(*belief, *trace.model, trace.path);
    trace.property = trace.rule.get();
  }
  if (!result.divergence.empty()) return result;
  // Steps that change only what the property cannot see do not count against fairness.
  const ir::System sliced = ir::slice(trace.model->withGoals({trace.property}));
  result.reachesGoal = ir::reaches(sliced, result.trace.path, sliced.goals[0]);
  return result;
}

}  // namespace

Replay replay(const StoredTrace& stored, const std::optional<model::Cluster>& cluster) {
  if (stored.modelVersion == model::modelVersion) return replayAsStored(stored, cluster);
  Replay own = replayAsStored(stored, {});
  if (own.reachesGoal) return cluster ? replayAsStored(stored, cluster) : own;
  // It may be a run of the release as that was modelled then.
  StoredTrace then = stored;
  then.config.cluster = asModelledBefore(stored.config.cluster);
  return replayAsStored(then, cluster);
}

}  // namespace podproof::check
