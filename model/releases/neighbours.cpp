#include "model/releases/neighbours.hpp"

#include <algorithm>

namespace podproof::model {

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
  for (const std::string& gate : cluster.gates()) turned.setGate(gate);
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

}  // namespace podproof::model
