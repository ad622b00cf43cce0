#include "jobs/spec/pictures.hpp"

#include <set>

#include "jobs/check/decide.hpp"
#include "jobs/check/variants.hpp"
#include "model/names.hpp"

namespace podproof::spec {
namespace {

using namespace model;
using Mark = graph::Diagram::Mark;

struct Change {
  bool withoutFaults = false;
  std::set<Fault> faults;
  Mark mark = Mark::none;
};

/// The observations of `aspect` before and after each step that changes it, then for each property
/// whether the step breaks it.
ir::System observingChanges(const Model& model, const Aspect& aspect) {
  ir::System system = model.system();
  const ir::Tracing tracing(system.expressions);
  for (std::size_t i = 0; i < model.steps().size(); ++i) {
    const Transition step{model.before(), model.steps()[i], model.after(i)};
    const Count before = aspect.of(step.before.api);
    const Count after = aspect.of(step.after.api);
    const Bool changes = Bool(ir::Term(system.actions[i].guard)) && before != after &&
                         (!aspect.endsWithPod || stays(step));
    system.goals.push_back({"", ir::Goal::Kind::observed, changes.id(), {before.id(), after.id()}});
    for (const std::string_view name : aspect.properties)
      system.goals.back().onAction.push_back(
          (!propertyNamed(name).everyStep(model.config(), step)).id());
  }
  return system;
}

using Changes = std::map<std::pair<ir::Value, ir::Value>, Change>;

bool addChanges(Changes& changes, const Config& config, std::optional<Fault> fault,
                const Aspect& aspect, const ir::Limits& limits) {
  const Model model(check::withOnly(config, fault ? std::vector{*fault} : std::vector<Fault>()));
  reduce::Reductions used;
  const search::Observed observed =
      check::observe(model, observingChanges(model, aspect), {}, limits, used);
  for (const ir::Valuation& row : observed.rows) {
    Change& change = changes[{row[0], row[1]}];
    change.withoutFaults = change.withoutFaults || !fault;
    if (fault) change.faults.insert(*fault);
    for (std::size_t i = 0; i < aspect.properties.size(); ++i) {
      const bool promised = propertyNamed(aspect.properties[i]).standing == Standing::guarantee;
      if (row[i + 2] != 0)
        change.mark = std::max(change.mark, promised ? Mark::forbidden : Mark::unexpected);
    }
  }
  return observed.cutoff == ir::Cutoff::none;
}

std::vector<std::string> labelOf(const Change& change) {
  if (change.withoutFaults) return {};
  constexpr std::size_t mostNamed = 4;
  if (change.faults.size() > mostNamed) return {"one of " + counted(change.faults.size(), "fault")};
  return check::namesOf({change.faults.begin(), change.faults.end()});
}

}  // namespace

const std::vector<Aspect>& aspectTable() {
  static const std::vector<Aspect> table = {
      {"phase",
       "The pod's phase",
       {"Pending", "Running", "Succeeded", "Failed", "Unknown", "removed"},
       [](const Api& api) { return pick(api.present(), Count(api.status.phase), 5); },
       {"terminal-phase-immutable", "no-return-to-pending"}},
      {"deletion",
       "Deletion",
       {"live", "terminating; with a grace period", "held by a finalizer; no grace left",
        "removed"},
       [](const Api& api) {
         return pick(api.life == Life::live, 0,
                     pick(api.life == Life::terminating, 1, pick(api.present(), 2, 3)));
       },
       {"deletion-irreversible"}},
      {"container",
       "An app container's state",
       {"no entry", "waiting", "running", "terminated"},
       [](const Api& api) {
         const ContainerStatus& entry = api.status.containers.back();
         return pick(entry.waiting(), 1, pick(entry.running(), 2, pick(entry.terminated(), 3, 0)));
       },
       {"terminated-stays-terminated", "container-statuses-kept"},
       true},
  };
  return table;
}

std::optional<graph::Diagram> diagramOf(const Aspect& aspect, const std::vector<check::Job>& jobs,
                                        const ir::Limits& limits) {
  Changes changes;
  for (const check::Job& job : jobs) {
    if (!addChanges(changes, job.config, {}, aspect, limits)) return {};
    for (const auto& [fault, budget] : job.config.bounds.faults) {
      if (!addChanges(changes, job.config, fault, aspect, limits)) return {};
    }
  }
  graph::Diagram diagram{{std::string(aspect.title)}, aspect.states.front()};
  for (const auto& [ends, change] : changes) {
    diagram.edges.push_back({aspect.states.at(ends.first), aspect.states.at(ends.second),
                             labelOf(change), change.mark});
  }
  return diagram;
}

}  // namespace podproof::spec
