#include "model/model.hpp"

#include <stdexcept>

#include "engine/ir/limits.hpp"
#include "model/api/controllers.hpp"
#include "model/api/edits.hpp"
#include "model/api/server.hpp"
#include "model/kubelet/allocation_manager.hpp"
#include "model/kubelet/eviction.hpp"
#include "model/kubelet/kubelet.hpp"
#include "model/kubelet/kubelet_pods_cleanups.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/prober.hpp"
#include "model/kubelet/status_manager_steps.hpp"
#include "model/node/losses.hpp"
#include "model/node/power.hpp"
#include "model/node/runtime.hpp"
#include "model/variables.hpp"

namespace podproof::model {
namespace {

void addContainerSteps(const Config& m, Steps& steps) {
  for (const std::size_t i : m.all()) {
    addStartSteps(m, steps, i);
    addHookSteps(m, steps, i);
    addResetStep(m, steps, i);
    addExitSteps(m, steps, i);
    addRemovalSteps(m, steps, i);
  }
}

std::vector<Step> allSteps(const Config& m) {
  Steps steps(m.cluster);
  // Shortest traces are tie-broken by this order, so it follows a pod's life.
  for (const auto add :
       {addSyncLoopSteps, addHousekeepingSteps, addWorkerSteps, addSandboxSteps, addContainerSteps,
        addProbeSteps, addWriterSteps, addManifestStep, addClientSteps, addKillSteps,
        addRestartSteps, addLossSteps, addControllerSteps, addSchedulingSteps, addEditSteps,
        addEvictionApiSteps, addResizeSteps, addGraceStep}) {
    add(m, steps);
  }
  return steps.take();
}

/// The step itself, and what follows from any step at once.
State apply(const Config& m, const Step& step, const State& before) {
  State s = before;
  s.calls.clear();
  if (step.fault) spendFault(m, s, *step.fault);
  step.body(s);

  // Nothing is left of an object that has been removed.
  when(before.api.present() && s.api.life != before.api.life && !s.api.present(), [&] {
    ir::clear(s.api.status);
    ir::clear(s.api.spec);
    s.api.finalizer = s.api.collected = s.api.evicting = false;
  });
  when(m.tracksGeneration() && !before.api.deleted() && s.api.deleted() && s.api.present(),
       [&] { raiseGeneration(m, s); });
  const Bool apiChanged = s.api.life != before.api.life || !ir::same(s.api.spec, before.api.spec) ||
                          s.api.finalizer != before.api.finalizer ||
                          !ir::same(s.api.status, before.api.status);
  s.kubelet.informer.behind = s.kubelet.informer.behind || apiChanged;
  if (step.actor != actor::writer) s.api.changedSinceGet = s.api.changedSinceGet || apiChanged;
  notifyController(m, before, s);

  finishActing(s);
  forgetLosses(s);
  return s;
}

}  // namespace

Model::Model(Config config, const Mutation& mutate)
    : config_(std::move(config)), before_(config_.pod.containers.size()) {
  const ir::Tracing declaring(system_.expressions);
  eachVariable(config_, before_, "", [&](ir::Term& term, ir::Variable variable) {
    const ir::ValueSet values = ~ir::ValueSet{0} >> (ir::valueLimit - variable.size);
    term = ir::Term(
        system_.expressions.variable(static_cast<std::uint32_t>(system_.variables.size()), values));
    system_.variables.push_back(std::move(variable));
  });
  const auto startAt = [&](const ir::Term& term, auto value) {
    system_.variables[system_.expressions[term.id()].a].initial = static_cast<ir::Value>(value);
  };
  startAt(before_.api.finalizer, config_.pod.finalizer);
  startAt(before_.api.placement, config_.placement());
  startAt(before_.api.spec.generation, config_.tracksGeneration());
  const std::vector<ir::NodeId> variables = ir::flatten(before_);

  for (Step& step : allSteps(config_)) {
    if (step.fault && !config_.allows(*step.fault)) continue;
    if (mutate) mutate(config_, step);
    ir::checkpoint();
    const ir::Tracing tracing(system_.expressions);
    State after = apply(config_, step, before_);
    if (ir::tracer().guard == ir::never) continue;

    ir::Action action{step.name, ir::tracer().guard, {}, step.fair};
    const std::vector<ir::NodeId> values = ir::flatten(after);
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      if (values[i] != variables[i]) action.assignments.push_back({i, values[i]});
    }
    system_.actions.push_back(std::move(action));
    steps_.push_back(std::move(step));
    after_.push_back(std::move(after));
  }
}

ir::System Model::withGoals(const std::vector<const Property*>& properties) const {
  ir::System system = system_;
  const ir::Tracing tracing(system.expressions);
  for (const Property* property : properties) {
    const auto sought = [&](const Bool& formula) {
      return property->standing == Standing::witness ? formula : !formula;
    };
    ir::checkpoint();
    ir::Goal goal{std::string(property->name)};
    if (property->always != nullptr) {
      goal.condition = sought(property->always(config_, before_)).id();
    } else if (property->recurs != nullptr) {
      goal.kind = ir::Goal::Kind::stuck;
      goal.condition =
          (sought(property->recurs(config_, before_)) && !isOvertaken(config_, before_)).id();
    } else {
      goal.kind = ir::Goal::Kind::step;
      for (std::size_t i = 0; i < steps_.size(); ++i) {
        const Bool found = sought(property->everyStep(config_, {before_, steps_[i], after_[i]}));
        goal.onAction.push_back(system.expressions.both(system.actions[i].guard, found.id()));
      }
    }
    system.goals.push_back(std::move(goal));
  }
  return system;
}

State Model::stateOf(const ir::Valuation& values) const {
  State state(config_.pod.containers.size());
  ir::fill(state, values);
  return state;
}

State Model::take(const State& state, std::size_t step) const {
  const ir::Tracing tracing(*ir::tracer().expressions);
  State after = apply(config_, steps_[step], state);
  if (ir::tracer().guard != ir::always)
    throw std::logic_error("take: " + steps_[step].name + " is not enabled");
  return after;
}

}  // namespace podproof::model
