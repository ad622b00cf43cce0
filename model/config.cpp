#include "model/config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/names.hpp"
#include "support/text.hpp"

namespace podproof::model {

std::string PodShape::describe() const {
  std::vector<std::string> parts;
  for (const ContainerShape& container : containers) {
    std::vector<std::string> traits;
    if (!container.startup.empty()) traits.emplace_back("startup probe");
    if (!container.readiness.empty()) traits.emplace_back("readiness probe");
    if (!container.liveness.empty()) traits.emplace_back("liveness probe");
    if (container.policy) traits.push_back(nameOf(*container.policy));
    for (const Exit exit : container.restartOn) traits.push_back("restarts on " + nameOf(exit));
    for (const Exit exit : container.restartAllOn)
      traits.push_back("restarts all on " + nameOf(exit));
    if (container.postStart) traits.emplace_back("postStart hook");
    if (container.preStop) traits.emplace_back("preStop hook");
    if (container.resizePolicy == ResizePolicy::RestartContainer)
      traits.emplace_back("restarts to resize");
    if (container.resizePolicy == ResizePolicy::byResource)
      traits.emplace_back("restarts for some resizes");
    if (!container.finishes) traits.emplace_back("runs until stopped");
    if (!container.canSucceed) traits.emplace_back("never exits 0");
    if (!container.canFail) traits.emplace_back("never fails by itself");
    parts.push_back(fmt::format("{} '{}'", nameOf(container.role), container.name));
    if (!traits.empty()) parts.back() += " (" + join(traits, ", ") + ")";
  }
  if (readinessGate) parts.emplace_back("a readiness gate");
  if (finalizer) parts.emplace_back("a finalizer");
  if (isStatic) parts.emplace_back("static");
  if (placement != Placement::bound)
    parts.emplace_back(placement == Placement::gated ? "a scheduling gate" : "not yet scheduled");
  if (observedGeneration) parts.emplace_back("observedGeneration");
  if (owner != Owner::none) parts.push_back("in a " + nameOf(owner) + " with minReadySeconds");
  return nameOf(policy) + ": " + join(parts, ", ");
}

Budget Bounds::mostFaults() const {
  int sum = 0;
  for (const auto& [fault, budget] : faults) {
    if (!budget) return totalFaults;
    sum += *budget;
  }
  return std::min(sum, totalFaults.value_or(sum));
}

std::string Bounds::inShort() const {
  const auto amount = [](const Budget& budget, const std::string& what) {
    return budget ? counted(*budget, what) : "any number of " + what + "s";
  };
  return amount(restarts, "restart") + ", " + amount(mostFaults(), "fault");
}

std::string Bounds::describe() const {
  const std::string text = restarts ? counted(*restarts, "restart") : "any number of restarts";
  if (mostFaults() == 0) return text + ", no faults";
  std::vector<std::string> names;
  bool plain = true;
  for (const auto& [fault, budget] : faults) {
    names.emplace_back(nameOf(fault));
    if (totalFaults && budget.value_or(*totalFaults) >= *totalFaults) continue;
    plain = false;
    names.back() += budget ? fmt::format(" x{}", *budget) : " without limit";
  }
  const std::string list = join(names, ", ");
  if (!totalFaults) return text + ", faults " + list;
  std::vector<std::string> others;
  std::vector<std::string> features;
  for (const FaultInfo& fault : faultTable()) {
    if (faults.contains(fault.id) == fault.isFeature)
      (fault.isFeature ? features : others).emplace_back(fault.name);
  }
  std::string kinds = "of any common kind";
  if (!others.empty()) kinds += " but " + join(others, " and ");
  if (!features.empty()) kinds += ", or " + join(features, ", ");
  return fmt::format("{}, up to {} {}", text, counted(*totalFaults, "fault"),
                     plain && others.size() <= 2 ? kinds : "among " + list);
}

std::vector<std::size_t> Config::all() const {
  std::vector<std::size_t> indices(pod.containers.size());
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i;
  return indices;
}

std::vector<std::size_t> Config::inRole(Role wanted) const {
  std::vector<std::size_t> indices = all();
  std::erase_if(indices, [&](std::size_t i) { return role(i) != wanted; });
  return indices;
}

std::vector<std::size_t> Config::inits() const {
  std::vector<std::size_t> indices = all();
  std::erase_if(indices, [&](std::size_t i) { return !initializes(i); });
  return indices;
}

bool Config::serves(std::size_t container) const {
  return role(container) == Role::app || role(container) == Role::sidecar;
}

bool Config::initializes(std::size_t container) const {
  return role(container) == Role::init || role(container) == Role::sidecar;
}

Role Config::role(std::size_t container) const {
  const Role declared = pod.containers[container].role;
  return declared == Role::sidecar && !has(Switch::sidecars) ? Role::init : declared;
}

Policy Config::policy(std::size_t container) const {
  if (role(container) == Role::sidecar) return Policy::Always;
  if (role(container) == Role::ephemeral) return Policy::Never;
  if (!has(Switch::containerRestartRules)) return pod.policy;
  return pod.containers[container].policy.value_or(pod.policy);
}

std::vector<Exit> Config::restartOn(std::size_t container) const {
  return has(Switch::containerRestartRules) ? pod.containers[container].restartOn
                                            : std::vector<Exit>();
}

std::vector<Exit> Config::restartAllOn(std::size_t container) const {
  return has(Switch::containerRestartRules) && has(Switch::restartAll)
             ? pod.containers[container].restartAllOn
             : std::vector<Exit>();
}

bool Config::canRestart(std::size_t container) const {
  return policy(container) != Policy::Never || !restartOn(container).empty() ||
         !restartAllOn(container).empty();
}

bool Config::canRestartAll() const {
  return std::ranges::any_of(all(), [&](std::size_t i) { return !restartAllOn(i).empty(); });
}

bool Config::hasOwnPolicies() const {
  return canRestartAll() || std::ranges::any_of(all(), [&](std::size_t i) {
           const bool ordinary = role(i) == Role::app || role(i) == Role::init;
           return ordinary && (policy(i) != pod.policy || !restartOn(i).empty());
         });
}

bool Config::tracksGeneration() const {
  return has(Switch::observedGeneration) && !pod.isStatic && pod.observedGeneration;
}

Placement Config::placement() const {
  if (pod.isStatic) return Placement::bound;
  const bool dropped = pod.placement == Placement::gated && !has(Switch::schedulingGates);
  return dropped ? Placement::unbound : pod.placement;
}

int Config::countLimit() const {
  if (bounds.countLimit) return *bounds.countLimit;
  constexpr int withoutBounds = 7;
  const Budget faults = bounds.mostFaults();
  if (!bounds.restarts || !faults) return withoutBounds;
  return std::clamp<int>(*bounds.restarts + *faults + 1, 3, ir::valueLimit - 1);
}

bool Config::listingOverwrites() const {
  return allows(Fault::podsReader) && has(Switch::getPodsOverwrites) &&
         !has(Switch::getPodsStaticOnly) && !pod.isStatic;
}

}  // namespace podproof::model
