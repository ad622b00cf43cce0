#include "jobs/node/admission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bridge/shape.hpp"
#include "kube/node_api/pod_requests.hpp"
#include "podproof/pod_json.hpp"
#include "support/error.hpp"

namespace podproof::node {
namespace {

constexpr std::size_t mostIdleMachines = 8;

bool fits(const model::PodShape& real, const model::PodShape& traced) {
  const auto role = &model::ContainerShape::role;
  return real.policy == traced.policy &&
         std::ranges::equal(real.containers, traced.containers, {}, role, role);
}

/// In 198.18.0.0/15, which is set aside for tests.
std::string addressNumber(std::uint32_t number) {
  return fmt::format("198.{}.{}.{}", 18 + (number >> 16U) % 2, (number >> 8U) % 256, number % 256);
}

std::set<model::Fault> faultsToPlay(const check::Trace& trace) {
  const model::Config& config = trace.model->config();
  if (config.pod.isStatic || !config.inRole(model::Role::ephemeral).empty())
    throw InputError("--trace: a node cannot play a static pod or an ephemeral container");
  std::set<model::Fault> faults;
  for (const StepId id : trace.path.actions) {
    const model::Step& step = trace.model->steps()[id];
    if (step.fault && !canCause(*step.fault))
      throw InputError("--trace: a node cannot take the step " + step.name);
    if (step.fault) faults.insert(*step.fault);
  }
  return faults;
}

}  // namespace

bool canCause(model::Fault fault) {
  using enum model::Fault;
  return fault != recreate && fault != imageChange && fault != resize;
}

Admission::Admission(const Options& options, model::Cluster cluster)
    : options_(options), cluster_(std::move(cluster)), wanderer_(options.faults, options.seed) {
  if (!options.trace) return;
  const check::Trace& trace = *options.trace;
  traceMachine_ =
      std::make_shared<Machine>(withoutBounds(trace.model->config(), faultsToPlay(trace)));
  for (const StepId id : trace.path.actions) {
    if (const std::optional<StepId> step = traceMachine_->step(trace.model->steps()[id].name))
      tracePlan_.steps.push_back(*step);
  }
  tracePlan_.staysSo = trace.path.loop.has_value();
}

std::shared_ptr<Machine> Admission::machineFor(const model::PodShape& shape) {
  model::Config config{cluster_, shape};
  for (const std::size_t i : config.all()) config.pod.containers[i].name = "c" + std::to_string(i);
  // The real object says when it is gone.
  config.pod.finalizer = config.pod.observedGeneration = true;
  const std::string key = config.pod.describe();
  if (const auto found = machines_.find(key); found != machines_.end()) return found->second;
  const auto isIdle = [](const auto& entry) { return entry.second.use_count() == 1; };
  if (std::ranges::count_if(machines_, isIdle) > std::ptrdiff_t{mostIdleMachines})
    std::erase_if(machines_, isIdle);
  return machines_[key] = std::make_shared<Machine>(withoutBounds(config, options_.faults));
}

std::vector<Script> Admission::scriptsOf(const Machine& machine, const kube::Event& seen,
                                         std::string_view json) {
  const bool hasScript = json.find(annotationPrefix) != std::string_view::npos;
  return readScripts(
      machine.config(), seen,
      hasScript ? node_api::readWishes(json).annotations : node_api::Wishes().annotations);
}

Resident Admission::admit(const kube::Event& seen, std::string_view json, int& faultsLeft) {
  model::PodShape shape = bridge::shapeOf(seen);
  std::erase_if(shape.containers, [](auto& each) { return each.role == model::Role::ephemeral; });
  if (shape.isStatic) throw InputError("it is the mirror of a static pod");
  if (shape.containers.empty() || shape.containers.size() > model::mostContainers)
    throw InputError(fmt::format("a pod may have 1 to {} containers here", model::mostContainers));
  const Pod real = parsePod(json);
  const bool isNew = !real.status.startTime;
  const bool plays = isNew && traceMachine_ && fits(shape, traceMachine_->config().pod);
  const std::shared_ptr<Machine> machine = plays ? traceMachine_ : machineFor(shape);
  Life life(machine, scriptsOf(*machine, seen, json), options_.save != nullptr);
  if (seen.activeDeadlineSeconds) life.giveDeadline();
  if (plays) life.follow(tracePlan_);
  if (isNew && !plays) wander(life, faultsLeft);
  if (isNew && !plays && traceMachine_) {
    options_.log(fmt::format("{}/{} lives an ordinary life, since the trace is of the pod {}",
                             seen.namespaceName, seen.name,
                             traceMachine_->config().pod.describe()));
  }

  bridge::Identity identity{seen.uid, {}, {}, addressNumber(++addresses_), nodeAddress};
  const std::vector<const kube::Container*> containers = bridge::containersOf(seen);
  for (std::size_t i = 0; i < shape.containers.size(); ++i) {
    identity.names.push_back(containers[i]->name);
    identity.images.push_back(containers[i]->image);
  }
  Resident resident(std::move(life), real, seen, std::move(identity));
  if (plays) resident.playsTrace();
  return resident;
}

void Admission::wander(Life& life, int& faultsLeft) {
  if (!options_.faults.empty()) life.follow(wanderer_.planFor(life, faultsLeft));
}

}  // namespace podproof::node
