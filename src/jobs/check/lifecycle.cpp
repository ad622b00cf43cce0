#include "jobs/check/lifecycle.hpp"

#include <algorithm>

#include "bridge/pod_status.hpp"
#include "jobs/check/decide.hpp"

namespace podproof::check {
namespace {

using namespace model;

Api visible(const Api& api, Detail detail) {
  Api view = ir::cleared(api);
  view.life = detail == Detail::full ? api.life
                                     : pick(api.life == Life::expired, Life::terminating, api.life);
  when(api.present(), [&] {
    view.status.phase = api.status.phase;
    if (detail == Detail::ready)
      view.status.ready =
          pick(api.status.isReady(), model::Condition::True, model::Condition::absent);
    if (detail == Detail::full) view.status = api.status;
  });
  return view;
}

Bool breaks(const Config& m, const Property& property, const Transition& step) {
  if (property.everyStep != nullptr) return !property.everyStep(m, step);
  if (property.always != nullptr)
    return property.always(m, step.before) && !property.always(m, step.after);
  return false;
}

}  // namespace

ir::Cutoff addChanges(Lifecycle& lifecycle, const Job& job, Detail detail,
                      const ir::Limits& limits) try {
  const ir::Keeping keeping(limits);
  const Model model(job.config);
  const Config& m = model.config();
  ir::System system = model.system();
  std::vector<std::string_view> actors;
  {
    const ir::Tracing tracing(system.expressions);
    for (std::size_t i = 0; i < model.steps().size(); ++i) {
      const Step& step = model.steps()[i];
      if (std::ranges::count(actors, step.actor) == 0) actors.push_back(step.actor);
      std::vector<Api> views{visible(model.before().api, detail),
                             visible(model.after(i).api, detail)};
      const Bool changes = Bool(ir::Term(system.actions[i].guard)) && !ir::same(views[0], views[1]);
      ir::Goal observation{step.name, ir::Goal::Kind::observed, changes.id(), ir::flatten(views)};
      observation.onAction.push_back(
          static_cast<ir::NodeId>(std::ranges::find(actors, step.actor) - actors.begin()));
      for (const Property* property : job.properties) {
        observation.onAction.push_back(
            breaks(m, *property, {model.before(), step, model.after(i)}).id());
      }
      system.goals.push_back(std::move(observation));
    }
  }

  const search::Observed observed =
      observe(model, system, job.without, limits, lifecycle.reductions);
  std::vector<Api> views(2, Api(m.pod.containers.size()));
  lifecycle.initial = bridge::describeApi(m, views[0]);
  lifecycle.states += observed.states;
  for (const ir::Valuation& row : observed.rows) {
    const std::span<const ir::Value> rest = ir::fill(views, row);
    Lifecycle::Change& change =
        lifecycle.changes[{bridge::describeApi(m, views[0]), bridge::describeApi(m, views[1])}];
    change.actors.emplace(actors[rest[0]] == actor::writer ? actor::kubelet : actors[rest[0]]);
    for (std::size_t i = 0; i < job.properties.size(); ++i) {
      if (rest[i + 1] != 0) change.breaks.insert(job.properties[i]);
    }
  }
  return observed.cutoff;
} catch (const ir::CutOff& cut) {
  return cut.cause;
}

}  // namespace podproof::check
