#include "jobs/check/variants.hpp"

#include <set>

namespace podproof::check {

using namespace model;

std::vector<Fault> faultsOf(const Model& model, const ir::Path& path) {
  std::set<Fault> faults;
  for (const std::uint32_t action : path.actions) {
    if (const std::optional<Fault>& fault = model.steps()[action].fault) faults.insert(*fault);
  }
  return {faults.begin(), faults.end()};
}

std::vector<std::string> namesOf(const std::vector<Fault>& faults) {
  std::vector<std::string> names;
  names.reserve(faults.size());
  for (const Fault fault : faults) names.emplace_back(nameOf(fault));
  return names;
}

Config withOnly(Config config, const std::vector<Fault>& faults) {
  std::erase_if(config.bounds.faults,
                [&](const auto& entry) { return std::ranges::count(faults, entry.first) == 0; });
  return config;
}

const SwitchInfo& infoOf(Switch which) { return switchTable()[static_cast<std::size_t>(which)]; }

std::vector<Switch> switchesBetween(const Cluster& a, const Cluster& b) {
  std::vector<Switch> switches;
  for (const SwitchInfo& info : switchTable()) {
    if (a.has(info.id) != b.has(info.id)) switches.push_back(info.id);
  }
  return switches;
}

Cluster withTurned(const Cluster& cluster, const std::vector<Switch>& switches) {
  Cluster turned(cluster.kubelet().name(), cluster.controlPlane().name());
  for (const SwitchInfo& info : switchTable()) {
    const bool on = cluster.has(info.id) != (std::ranges::count(switches, info.id) > 0);
    if (on != turned.has(info.id)) turned.set(std::string(info.name) + (on ? "=on" : "=off"));
  }
  return turned;
}

std::vector<std::vector<Release>> distinctReleases() {
  std::vector<std::vector<Release>> groups;
  for (const Release& release : Release::landmarks()) {
    const auto group = std::ranges::find_if(groups, [&](const std::vector<Release>& members) {
      return switchesBetween(Cluster(members.front().name()), Cluster(release.name())).empty();
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(release);
  }
  return groups;
}

bool isBefore(const Release& a, const Release& b) {
  return a.version() && (!b.version() || *a.version() < *b.version());
}

Release newestRelease() { return Release::landmarks().rbegin()[1]; }

}  // namespace podproof::check
