#include "jobs/explain/machine.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "engine/reduce/blur.hpp"

namespace podproof::explain {
namespace {

/// Only what can reach the API object, while there is one.
check::Reduced reducedFor(const model::Model& model, check::Recipe recipe) {
  ir::System system = model.system();
  {
    const ir::Tracing tracing(system.expressions);
    const model::Api& api = model.before().api;
    system.goals.push_back(
        {"", ir::Goal::Kind::observed, api.present().id(), ir::flatten(api.status)});
    std::vector<ir::NodeId>& watched = system.goals.back().onAction;
    watched.insert(watched.end(), {api.life.id(), api.placement.id()});
    std::ranges::copy(ir::flatten(api.spec.containers), std::back_inserter(watched));
  }
  // Every field is watched, and a hurried search is too small to pay for the thorough analysis.
  reduce::Reductions without{reduce::Reduction::blurredFields};
  if (recipe == check::Recipe::hurried) without.insert(reduce::Reduction::outOfReach);
  return check::reduced(model, std::move(system), recipe, without);
}

/// "api.status.containers[app].exit" as "app.exit".
std::string fieldName(std::string name) {
  if (name == "api.life") return "deletion";
  name.erase(0, name.starts_with("api.status.") ? name.find('.', 4) + 1 : 4);
  if (!name.starts_with("containers[")) return name;
  name.erase(name.rfind(']'), 1).erase(0, name.find('[') + 1);
  if (name.ends_with(".last")) return name + "State";
  return name.ends_with(".restarts") ? name.replace(name.size() - 1, 1, "Count") : name;
}

/// The stream shows it, so it is no guess.
bool isInPlainSight(model::Fault fault) {
  using enum model::Fault;
  return fault == gracefulDelete || fault == evictionApi || fault == imageChange ||
         fault == resize || fault == oomKill;
}

}  // namespace

unsigned Pattern::distanceOf(const Word* row) const {
  int bits = 0;
  for (std::size_t i = 0; i < mask.size(); ++i)
    bits += std::popcount((row[i] ^ value[i]) & mask[i]);
  return static_cast<unsigned>(bits);
}

Machine::Machine(const std::shared_ptr<const model::Model>& model, check::Recipe recipe)
    : Machine(reducedFor(*model, recipe), model) {}

Machine::Machine(check::Reduced reduced, const std::shared_ptr<const model::Model>& model)
    : model_(model),
      reductions_(std::move(reduced.used)),
      system_(std::move(reduced.system)),
      layout_(system_),
      ordinary_(movesOf(false)),
      faults_(movesOf(true)) {
  // A slice keeps the order of the variables.
  const std::vector<ir::Variable>& all = model_->system().variables;
  std::size_t next = 0;
  for (const ir::Variable& variable : all) {
    const bool kept =
        next < system_.variables.size() && system_.variables[next].name == variable.name;
    places_.push_back(kept ? std::optional(next++) : std::nullopt);
  }

  const model::State& s = model_->before();
  Sighting everything(s.node.containers.size());
  for (std::size_t i = 0; i < s.node.containers.size(); ++i) {
    everything.containers[i].showsStarted = true;
    const auto restartsIn = [&](const model::Status& status) {
      return variableOf(status.containers[i].restarts);
    };
    const auto restartsOf = [&](const auto& holder) {
      return variableOf(holder.containers[i].restarts);
    };
    const auto idOf = [&](const auto& holder) { return variableOf(holder.containers[i].instance); };
    const model::Worker& worker = s.kubelet.worker;
    counters_.push_back(
        {variableOf(s.api.status.containers[i].instance),
         restartsIn(s.manager.cache.status),
         restartsOf(s.node.runtime),
         variableOf(s.node.runtime.containers[i].state),
         variableOf(s.node.runtime.containers[i].exit),
         {restartsIn(s.api.status), restartsIn(s.manager.cache.status),
          restartsIn(s.manager.writer.status), restartsIn(s.kubelet.informer.pod.status),
          restartsIn(worker.next.status), restartsIn(worker.pod.status), restartsOf(worker.seen),
          restartsOf(worker.plan), restartsOf(s.node.runtime),
          variableOf(s.node.containers[i].logged)},
         {idOf(s.node), idOf(s.node.runtime), idOf(worker.seen), idOf(s.api.status),
          idOf(s.manager.cache.status), idOf(s.manager.writer.status),
          idOf(s.kubelet.informer.pod.status), idOf(worker.next.status), idOf(worker.pod.status)}});
  }
  visible_ = patternOf(everything).mask;
  ids_ = {std::vector<Word>(words()), std::vector<Word>(words())};
  for (const Counters& container : counters_) {
    for (const std::size_t variable : container.ids) require(ids_, variable, 0);
  }
  for (const model::Step& step : model_->steps()) {
    takesSnapshot_.push_back(step.name == "writer.wake" || step.name == "writer.periodic");
    const bool canWait = step.actor != model::actor::worker && step.actor != model::actor::client;
    canWait_.push_back(canWait ? check::containerOf(model_->config(), step) : std::nullopt);
  }
}

Moves Machine::movesOf(bool faulty) const {
  std::vector<std::uint32_t> steps;
  std::vector<ir::Action> actions;
  const std::vector<std::uint32_t> origins = reduce::origins(system_);
  for (std::uint32_t i = 0; i < system_.actions.size(); ++i) {
    const std::optional<model::Fault>& fault = model_->steps()[origins[i]].fault;
    // A stream ends where the pod is removed, so that step is never needed.
    if ((fault && !isInPlainSight(*fault)) != faulty ||
        system_.actions[i].name == "client.remove-finalizer")
      continue;
    steps.push_back(origins[i]);
    actions.push_back(system_.actions[i]);
  }
  return {steps, search::Kernel(system_, actions, std::vector<ir::NodeId>())};
}

std::size_t Machine::variableOf(const ir::Term& term) const {
  return model_->system().expressions[term.id()].a;
}

std::vector<std::pair<std::size_t, ir::Value>> Machine::compared(const Sighting& sighting,
                                                                 const model::Api& shown) const {
  const model::Api& api = model_->before().api;
  std::vector<ir::NodeId> skipped{api.status.hasStartTime.id(), api.status.unready.id()};
  if (sighting.api.status.observedGeneration.value() == 0 || !model_->config().tracksGeneration())
    skipped.push_back(api.status.observedGeneration.id());
  if (sighting.foreignDisruption) skipped.push_back(api.status.disruptionTarget.id());
  for (std::size_t i = 0; i < sighting.containers.size(); ++i) {
    skipped.push_back(api.status.containers[i].instance.id());
    if (!sighting.containers[i].showsStarted)
      skipped.push_back(api.status.containers[i].started.id());
  }
  std::vector<std::pair<std::size_t, ir::Value>> fields{{variableOf(api.life), shown.life.id()}};
  const auto shownOf = [](const model::Api& object) {
    std::vector<ir::NodeId> ids = ir::flatten(object.status);
    ids.push_back(object.placement.id());
    std::ranges::copy(ir::flatten(object.spec.containers), std::back_inserter(ids));
    return ids;
  };
  const std::vector<ir::NodeId> terms = shownOf(api);
  const std::vector<ir::NodeId> values = shownOf(shown);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (std::ranges::count(skipped, terms[i]) == 0)
      fields.emplace_back(variableOf(ir::Term(terms[i])), values[i]);
  }
  return fields;
}

void Machine::require(Pattern& pattern, std::size_t variable, ir::Value value) const {
  const std::optional<std::size_t>& place = places_[variable];
  if (value >= (place ? system_.variables[*place].size : 1)) {
    pattern.impossible = pattern.impossible.value_or(variable);
  } else if (place) {
    layout_.write(pattern.mask.data(), *place,
                  static_cast<ir::Value>((1U << layout_[*place].width) - 1));
    layout_.write(pattern.value.data(), *place, value);
  }
}

Pattern Machine::patternOf(const Sighting& sighting) const {
  Pattern pattern{std::vector<Word>(words()), std::vector<Word>(words())};
  for (const auto& [variable, value] : compared(sighting, sighting.api))
    require(pattern, variable, value);
  return pattern;
}

Pattern Machine::snapshotOf(const Sighting& sighting) const {
  Pattern pattern{std::vector<Word>(words()), std::vector<Word>(words())};
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    const model::ContainerStatus& sent = model_->before().manager.writer.status.containers[i];
    const model::ContainerStatus& shown = sighting.api.status.containers[i];
    const auto same = [&](auto field) {
      require(pattern, variableOf(sent.*field), static_cast<ir::Value>((shown.*field).id()));
    };
    same(&model::ContainerStatus::state);
    same(&model::ContainerStatus::exit);
    same(&model::ContainerStatus::last);
    same(&model::ContainerStatus::ready);
  }
  return pattern;
}

Pattern Machine::cacheOf(const Sighting& sighting) const {
  Pattern pattern{std::vector<Word>(words()), std::vector<Word>(words())};
  const std::vector<ir::NodeId> shown = ir::flatten(model_->before().api.status);
  const std::vector<ir::NodeId> cached = ir::flatten(model_->before().manager.cache.status);
  std::map<std::size_t, std::size_t> copies;
  for (std::size_t i = 0; i < shown.size(); ++i)
    copies[variableOf(ir::Term(shown[i]))] = variableOf(ir::Term(cached[i]));
  for (const auto& [variable, value] : compared(sighting, sighting.api)) {
    if (const auto copy = copies.find(variable); copy != copies.end())
      require(pattern, copy->second, value);
  }
  return pattern;
}

Pattern Machine::recordsOf(const Sighting& sighting, const model::Runtime& runtime) const {
  using model::Recorded;
  using model::Shown;
  Pattern pattern{std::vector<Word>(words()), std::vector<Word>(words())};
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    const model::ContainerStatus& shown = sighting.api.status.containers[i];
    const model::Record& record = runtime.containers[i];
    const auto expect = [&](const ir::Term& field, auto value) {
      require(pattern, variableOf(field), static_cast<ir::Value>(value));
    };
    const Shown state = shown.state.value();
    expect(record.state, state == Shown::running                                 ? Recorded::running
                         : state == Shown::terminated || state == Shown::blocked ? Recorded::exited
                         : state == Shown::created                               ? Recorded::created
                                                                                 : Recorded::none);
    expect(record.exit, (state == Shown::blocked ? shown.last : shown.exit).value());
    expect(record.restarts, shown.restarts.value());
    if (state != Shown::blocked && shown.last.value() == model::Exit::rebooted)
      expect(record.previous, model::Exit::rebooted);
  }
  return pattern;
}

std::array<Pattern, 3> Machine::waypointsOf(const Sighting& sighting) const {
  const model::State& s = model_->before();
  return {recordsOf(sighting, s.node.runtime), recordsOf(sighting, s.kubelet.worker.seen),
          cacheOf(sighting)};
}

Pattern Machine::kubeletsPart(Pattern pattern) const {
  const model::Api& api = model_->before().api;
  for (const ir::Term& term : std::initializer_list<ir::Term>{
           api.life, api.status.phase, api.status.reason, api.status.ready,
           api.status.disruptionTarget, api.status.gate}) {
    if (const std::optional<std::size_t>& place = places_[variableOf(term)])
      layout_.write(pattern.mask.data(), *place, 0);
  }
  return pattern;
}

int Machine::read(const Word* row, std::size_t variable) const {
  const std::optional<std::size_t>& place = places_[variable];
  return place ? layout_.read(row, *place) : 0;
}

void Machine::shiftCounts(Word* row, std::size_t container, int shift) const {
  for (const std::size_t variable : counters_[container].all) {
    const std::optional<std::size_t>& place = places_[variable];
    const int count = read(row, variable);
    if (place && count > 0)
      layout_.write(row, *place, static_cast<ir::Value>(std::max(count - shift, 1)));
  }
}

void Machine::renameIds(const Word* parent, Word* row) const {
  Word changed = 0;
  for (std::size_t i = 0; i < ids_.mask.size(); ++i) changed |= (parent[i] ^ row[i]) & ids_.mask[i];
  if (changed == 0) return;
  for (const Counters& container : counters_) {
    const int newest = read(row, container.ids.front());
    if (newest == 0) continue;
    const auto ageOf = [&](int id) { return (newest - id + countLimit) % countLimit; };
    unsigned ages = 0;
    for (const std::size_t variable : container.ids) {
      if (const int id = read(row, variable); id != 0) ages |= 1U << ageOf(id);
    }
    // An age that is in use keeps its place, and so does the next.
    const unsigned kept = ages | ages << 1U;
    for (const std::size_t variable : container.ids) {
      const int id = read(row, variable);
      if (id == 0) continue;
      const int age = std::popcount(kept & ((1U << ageOf(id)) - 1));
      layout_.write(row, places_[variable].value(), static_cast<ir::Value>(countLimit - age));
    }
  }
}

bool Machine::isSending(const Word* row) const {
  return read(row, variableOf(model_->before().manager.writer.awaiting)) != 0;
}

model::Life Machine::lifeIn(const Word* row) const {
  return static_cast<model::Life>(read(row, variableOf(model_->before().api.life)));
}

model::Phase Machine::phaseShownIn(const Word* row) const {
  return static_cast<model::Phase>(read(row, variableOf(model_->before().api.status.phase)));
}

model::Api Machine::apiOf(const Word* row) const {
  model::Api api = model_->before().api;
  ir::eachTerm(api, [&](ir::Term& term) {
    term = ir::Term(static_cast<ir::NodeId>(read(row, variableOf(term))));
  });
  return api;
}

Difference Machine::neverShown(const Sighting& sighting, std::size_t variable) const {
  const std::string field = fieldName(model_->system().variables[variable].name);
  const std::vector<Difference> all = differences(sighting, model::Api(counters_.size()));
  const auto found = std::ranges::find(all, field, &Difference::field);
  return {field, found == all.end() ? "that" : found->observed, "never that"};
}

std::vector<Difference> Machine::differences(const Sighting& sighting,
                                             const model::Api& api) const {
  const auto observed = compared(sighting, sighting.api);
  const auto modelled = compared(sighting, api);
  std::vector<Difference> found;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (observed[i] == modelled[i]) continue;
    const ir::Variable& variable = model_->system().variables[observed[i].first];
    int offset = 0;
    for (std::size_t c = 0; c < counters_.size(); ++c) {
      if (counters_[c].all.front() == observed[i].first) offset = sighting.containers[c].offset;
    }
    const auto text = [&](ir::Value value) {
      return variable.labels.empty() ? std::to_string(value + offset) : variable.labels[value];
    };
    found.push_back({fieldName(variable.name), text(observed[i].second), text(modelled[i].second)});
  }
  return found;
}

}  // namespace podproof::explain
