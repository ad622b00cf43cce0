#include "jobs/check/passes.hpp"

#include <algorithm>

#include "engine/ir/slice.hpp"
#include "engine/reduce/blur.hpp"
#include "engine/reduce/dead_values.hpp"
#include "engine/reduce/hurry.hpp"
#include "engine/reduce/progress.hpp"
#include "engine/reduce/values.hpp"

namespace podproof::check {
namespace {

using reduce::Reduction;
using Names = std::initializer_list<std::string_view>;

bool startsWithAny(std::string_view name, Names starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

reduce::Variables variablesIn(const ir::System& system, Names starts) {
  reduce::Variables found(system.variables.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = startsWithAny(system.variables[i].name, starts);
  return found;
}

bool isAllLiveness(const ir::System& system) {
  return std::ranges::count(system.goals, ir::Goal::Kind::stuck, &ir::Goal::kind) ==
         std::ssize(system.goals);
}

/// Where each actor is, and then what it takes to know that a copy of the pod is not read again.
std::vector<std::uint32_t> controlsOf(const model::Config& m, const ir::System& system,
                                      Recipe recipe) {
  reduce::Variables chosen =
      variablesIn(system, {"kubelet.worker.round", "kubelet.worker.pending", "kubelet.worker.fresh",
                           "manager.writer.awaiting"});
  if (recipe != Recipe::quick) {
    chosen |= variablesIn(
        system, {"api.life", "api.replaced", "api.collected", "kubelet.informer.known",
                 "kubelet.worker.stage", "manager.cache.present", "manager.cache.finished",
                 "manager.writer.finished", "node.power", "node.manifestRemoved", "spent.faults",
                 "spent.each.delete", "spent.each.force-delete", "spent.each.kubelet-restart",
                 "spent.each.reboot"});
  }
  // These show that a pod which is being stopped will not stay healthy.
  if (recipe != Recipe::quick && isAllLiveness(system)) {
    const std::size_t app = m.apps().front();
    chosen |= variablesIn(system, {"kubelet.worker.takenAs",
                                   model::named(m, "node.runtime.containers", app) + ".state",
                                   model::named(m, "node.containers", app) + ".lastRun"});
  }
  std::vector<std::uint32_t> controls;
  for (std::uint32_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i]) controls.push_back(i);
  }
  return controls;
}

/// The variables of some copies of the status, but for the fields that the goals need to be exact.
reduce::Variables blurredFields(const ir::System& system, Names copies) {
  const auto isAllAbout = [&](std::string_view name) {
    return std::ranges::count(system.goals, name, &ir::Goal::name) == std::ssize(system.goals);
  };
  const bool needsReady = !isAllAbout("deleted-pod-ends");
  const bool needsPhase = !isAllAbout("ready-converges");
  reduce::Variables fields = variablesIn(system, copies);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string& name = system.variables[i].name;
    if ((needsReady && name.ends_with("status.ready")) ||
        (needsPhase && name.ends_with("status.phase")))
      fields.reset(i);
  }
  return fields;
}

std::vector<reduce::Questions> questionsOf(const model::Model& model, const ir::System& system,
                                           const reduce::Reductions& used) {
  const reduce::Variables none(system.variables.size());
  reduce::Questions writing{none, none};
  reduce::Questions others{none, none};
  if (used.contains(Reduction::blurredFields)) {
    // Where a write carries a version, any step asks whether it has changed the object.
    if (variablesIn(system, {"api.changedSinceGet"}).any())
      others.compared = blurredFields(system, {"api.status."});
    writing.compared = blurredFields(
        system, {"api.status.", "manager.writer.status.", "kubelet.informer.pod.status."});
  }
  reduce::Questions beginning = writing;
  reduce::Questions deleting = writing;
  if (used.contains(Reduction::alwaysResend)) {
    // The old queue of versions outlives a deletion.
    if (!model.config().has(model::Switch::coalescedWriter))
      deleting.guessed = variablesIn(system, {"manager.writer.behind"});
    beginning.guessed = variablesIn(system, {"manager.cache.unsent"});
    // With that guessed, only reconciliation makes the writer send in the end.
    if (std::ranges::count(system.goals, ir::Goal::Kind::stuck, &ir::Goal::kind) == 0)
      beginning.compared |= variablesIn(system, {"manager.cache.status."});
  }
  std::vector<reduce::Questions> questions;
  for (const model::Step& step : model.steps()) {
    if (startsWithAny(step.name, {"writer.wake", "writer.periodic"})) {
      questions.push_back(beginning);
    } else if (startsWithAny(step.name, {"writer.delete", "writer.reply-lost"})) {
      questions.push_back(deleting);
    } else {
      questions.push_back(step.actor == model::actor::writer ? writing : others);
    }
  }
  return questions;
}

/// That the variable, which is 0 if it has been dropped, is below `limit`.
ir::NodeId isBelow(ir::System& system, std::string_view name, auto limit) {
  const std::size_t index = variablesIn(system, {name}).find_first();
  if (index == reduce::Variables::npos) return ir::always;
  return system.expressions.less(system.variableNodes()[index], static_cast<ir::NodeId>(limit));
}

/// The delays that real kubelets are seen to have stay: of a terminal status, of the news of a
/// deletion, and before 1.22 of the worker.
ir::NodeId eagerWhere(const model::Config& m, std::string_view step, ir::System& system,
                      const reduce::Reductions& used) {
  const bool staged = m.has(model::Switch::workerStages);
  if (used.contains(Reduction::mergedSteps)) {
    if (step == "writer.get")
      return isBelow(system, "manager.writer.status.phase", model::Phase::Succeeded);
    if (step == "worker.report") return staged ? ir::always : ir::never;
    if (startsWithAny(step,
                      {"writer.patch", "pleg.relist", "worker.start[", "worker.report-stopped",
                       "probe.readiness-announce", "probe.startup-announce"}))
      return ir::always;
  }
  if (!used.contains(Reduction::resyncOnly)) return ir::never;
  if (step == "informer.update") return isBelow(system, "api.life", model::Life::terminating);
  return step == "loop.dispatch" && staged ? ir::always : ir::never;
}

std::vector<reduce::Pace> pacesOf(const model::Model& model, ir::System& system,
                                  const reduce::Reductions& used) {
  std::vector<reduce::Pace> paces;
  for (const model::Step& step : model.steps())
    paces.push_back({eagerWhere(model.config(), step.name, system, used), step.fault.has_value()});
  return paces;
}

reduce::Reductions ingredients(Recipe recipe) {
  using enum Reduction;
  if (recipe == Recipe::hasty) return {mergedSteps, resyncOnly};
  reduce::Reductions used{slimCopies, dirtyBit, deadVariables};
  if (recipe != Recipe::quick) used.insert(outOfReach);
  if (recipe == Recipe::hurried) used.insert({mergedSteps, resyncOnly});
  if (recipe == Recipe::adding) used.insert({alwaysResend, blurredFields});
  return used;
}

}  // namespace

Reduced reduced(const model::Model& model, ir::System system, Recipe recipe,
                const reduce::Reductions& without) {
  reduce::Reductions used = ingredients(recipe);
  for (const Reduction reduction : without) used.erase(reduction);
  // It is part of the same analysis.
  if (!used.contains(Reduction::deadVariables)) used.erase(Reduction::outOfReach);
  const auto narrowed = used.contains(Reduction::slimCopies) ? ir::slice : ir::withoutConstants;

  const auto merged = [&](ir::System narrow) {
    return used.contains(Reduction::dirtyBit) ? reduce::mergingValues(std::move(narrow)) : narrow;
  };

  if (recipe != Recipe::hasty) system = merged(narrowed(system));
  if (used.contains(Reduction::outOfReach) && isAllLiveness(system)) {
    const reduce::ControlGraph graph(system, controlsOf(model.config(), system, recipe));
    system = withoutPassingPlaces(std::move(system), graph);
  }
  if (recipe == Recipe::adding) {
    system = narrowed(system);
    system = merged(narrowed(reduce::blurring(system, questionsOf(model, system, used))));
  }
  if (used.contains(Reduction::deadVariables)) {
    const reduce::ControlGraph graph(system, controlsOf(model.config(), system, recipe));
    const reduce::Relevance claim = relevanceIn(graph, used.contains(Reduction::outOfReach));
    confirm(graph, claim);
    system = forgetting(std::move(system), graph, claim);
    if (recipe != Recipe::quick) system = narrowed(system);
  }
  if (recipe == Recipe::hurried || recipe == Recipe::hasty) {
    const std::vector<reduce::Pace> paces = pacesOf(model, system, used);
    system = reduce::hurrying(std::move(system), paces);
  }
  return {std::move(system), std::move(used)};
}

std::optional<std::size_t> containerOf(const model::Config& m, const model::Step& step) {
  const std::string stem = step.name.substr(0, step.name.find('['));
  for (const std::size_t i : m.all()) {
    if (step.name == model::named(m, stem, i)) return i;
  }
  return {};
}

std::vector<reduce::Group> likeSteps(const model::Model& model, std::optional<std::size_t> apart) {
  const model::Config& m = model.config();
  std::map<std::tuple<std::string, model::Role, model::Policy>, reduce::Group> byKind;
  for (std::uint32_t id = 0; id < model.steps().size(); ++id) {
    const model::Step& step = model.steps()[id];
    const std::optional<std::size_t> i = containerOf(m, step);
    if (!i || i == apart) continue;
    // They start one after another, and no exit may come between.
    const std::string stem = step.name.substr(0, step.name.find('['));
    byKind[{stem == "worker.start" ? "worker.create" : stem, m.role(*i), m.policy(*i)}].push_back(
        id);
  }
  std::vector<reduce::Group> groups;
  groups.reserve(byKind.size());
  for (auto& [kind, group] : byKind) groups.push_back(std::move(group));
  return groups;
}

std::vector<reduce::Group> faultsApart(const model::Model& model) {
  std::vector<reduce::Group> groups(model::faultTable().size());
  for (std::uint32_t i = 0; i < model.steps().size(); ++i) {
    if (const auto& fault = model.steps()[i].fault)
      groups[static_cast<std::size_t>(*fault)].push_back(i);
  }
  std::erase(groups, reduce::Group());
  const ir::System& system = model.system();
  if (!reduce::happenOnce(system, groups, system.expressions[model.before().spent.faults.id()].a))
    return {};
  return groups;
}

}  // namespace podproof::check
