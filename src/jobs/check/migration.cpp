#include "jobs/check/migration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "engine/ir/evaluate.hpp"
#include "engine/reduce/lift.hpp"
#include "engine/search/explore.hpp"
#include "jobs/check/follower.hpp"
#include "jobs/check/passes.hpp"
#include "model/releases/neighbours.hpp"

namespace podproof::check {
namespace {

using Values = std::map<std::string, std::string>;

class Migration {
 public:
  Migration(const StoredTrace& stored, const model::Model& model)
      : model_(model),
        run_(model),
        merges_(!stored.without.contains(reduce::Reduction::mergedSteps)),
        resyncs_(!stored.without.contains(reduce::Reduction::resyncOnly) &&
                 model.config().has(model::Switch::workerStages)) {}

  const Follower& run() const { return run_; }

  /// False if the step cannot happen.
  bool take(const std::string& step, const Values& after) {
    if (step == "worker.sync" || step == "worker.take" || step == "worker.report")
      return takeRound(step);
    if (step == "writer.send" || step == "writer.wake" || step == "writer.periodic" ||
        step == "writer.get" || step == "writer.patch")
      return takeSend(step, after);
    const std::size_t bracket = std::min(step.find('['), step.size());
    const std::string container = step.substr(bracket);
    if (merges_ && step.starts_with("worker.start[")) run_.take("worker.create" + container);
    if (!run_.take(step)) return false;
    if (merges_ && step == "worker.stop-pod") run_.take("worker.report-stopped");
    if (merges_ && step.starts_with("probe."))
      run_.take(step.substr(0, step.find('-')) + "-announce" + container);
    return true;
  }

  /// Goes on by the fair steps, and those of the stored cycle, to a lasso.
  std::optional<ir::Path> closed(const model::Property& property, std::size_t loop) const {
    ir::System system = model_.withGoals({&property});
    ir::Path path = run_.path();
    for (std::size_t i = 0; i < system.variables.size(); ++i)
      system.variables[i].initial = run_.state()[i];
    for (std::uint32_t i = 0; i < system.actions.size(); ++i) {
      if (!system.actions[i].fair &&
          std::ranges::count(std::span(path.actions).subspan(loop), i) == 0)
        system.actions[i].guard = ir::never;
    }
    const ir::System smaller = reduced(model_, system, Recipe::quick).system;
    const std::optional<ir::Path> found = search::explore(smaller, {}).findings[0].path;
    if (!found) return {};
    const ir::Path rest = reduce::lifted(system, smaller, *found);
    path.loop = path.actions.size() + rest.loop.value_or(0);
    path.actions.insert(path.actions.end(), rest.actions.begin(), rest.actions.end());
    return path;
  }

 private:
  bool takeRound(const std::string& step) {
    if (step != "worker.report") {
      if (resyncs_) run_.takeIfItChanges("loop.dispatch");
      if (!run_.take("worker.take")) return false;
    }
    if (step == "worker.take") return true;
    if (merges_ && (step == "worker.report" || !run_.now().kubelet.worker.fresh.value()))
      run_.take("pleg.relist");
    return run_.take("worker.report");
  }

  /// A send that today's writer has no cause for wrote nothing, or else the states will differ.
  bool takeSend(const std::string& step, const Values& after) {
    if (step == "writer.send") {
      run_.beginSend();
    } else {
      run_.take(step);
    }
    const auto found = after.find("manager.writer.awaiting");
    const std::string awaited = found == after.end() ? "none" : found->second;
    if (awaited != "get") run_.take("writer.get");
    if (awaited != "get" && awaited != "patch") run_.take("writer.patch");
    return true;
  }

  const model::Model& model_;
  Follower run_;
  bool merges_;
  bool resyncs_;
};

/// What the models have in common: the API object while it exists, and the node.
Values lasting(Values values) {
  const bool gone = values.contains("api.life") && values.at("api.life") == "gone";
  std::erase_if(values, [&](const auto& entry) {
    const std::string& name = entry.first;
    return !(name.starts_with("node.") || name == "api.life" ||
             (name.starts_with("api.status.") && !gone));
  });
  return values;
}

model::Config configOf(const StoredTrace& stored) {
  model::Config config = stored.config;
  const bool dropsStatus =
      std::ranges::count(stored.story.scenes, "housekeeping.remove-status", &Scene::action) > 0;
  if (dropsStatus && config.has(model::Switch::statusKeptUntilFinished))
    config.cluster.set("statusKeptUntilFinished=off");
  return config;
}

/// The last stored step may have become several, of which an early one breaks the property.
void endAtViolation(Trace& trace, std::size_t lastBegins) {
  const ir::System system = trace.model->withGoals({trace.property});
  for (ir::Path path = trace.path; path.actions.size() > lastBegins; path.actions.pop_back()) {
    if (!ir::reaches(system, path, system.goals[0])) continue;
    trace.path = path;
    return;
  }
}

}  // namespace

model::Cluster asModelledBefore(const model::Cluster& cluster) {
  using enum model::Switch;
  model::Cluster then = cluster;
  const auto pin = [&](model::Switch which, bool on) {
    const std::string name(model::infoOf(which).name);
    const bool setByHand = std::ranges::any_of(
        cluster.settings(), [&](const std::string& set) { return set.starts_with(name + "="); });
    if (!setByHand && then.has(which) != on) then.set(name + (on ? "=on" : "=off"));
  };
  for (const model::Switch later :
       {sentVersionKept, apiKnowsOwnPolicy, apiKnowsInitPolicy, restartAll, sandboxReportedEarly,
        exitedAppEndsInit, rejectedPodNotUpdated, endedProbesRenewed, ownPolicyInNewSandbox})
    pin(later, false);
  pin(createdInitRetried, true);
  pin(sidecars, cluster.kubelet().minor() >= 28);
  pin(reinitStaysRunning, then.has(sidecars));
  pin(apiDisruptionTarget, cluster.has(podGCMarksFailed));
  const model::Version kubelet = cluster.kubelet().version().value_or(model::Version{INT_MAX});
  pin(terminateRespectsInit, kubelet >= model::Version{23, 13});
  return then;
}

Replay migrated(const StoredTrace& stored) {
  const auto model = std::make_shared<const model::Model>(configOf(stored));
  Replay result{{stored.scenario, stored.property, model}};
  Migration migration(stored, *model);
  std::size_t loop = 0;
  std::size_t lastBegins = 0;
  for (std::size_t index = 0; index < stored.states.size(); ++index) {
    const std::string& step = index == 0 ? "" : stored.story.scenes[index - 1].action;
    lastBegins = result.trace.path.actions.size();
    const std::string cause = index > 0 && !migration.take(step, stored.states[index])
                                  ? migration.run().whyNot(step)
                                  : migration.run().differenceFrom(lasting(stored.states[index]));
    result.trace.path = migration.run().path();
    if (index == stored.story.loop) loop = result.trace.path.actions.size();
    if (cause.empty()) continue;
    result.divergence = fmt::format("{}: step {}: {}", stored.places[index], index, cause);
    return result;
  }
  if (stored.story.loop && stored.property->recurs != nullptr)
    result.trace.path = migration.closed(*stored.property, loop).value_or(result.trace.path);
  if (!stored.story.loop) endAtViolation(result.trace, lastBegins);
  return result;
}

}  // namespace podproof::check
