// How releases and clusters relate to each other.
#pragma once

#include "model/releases/cluster.hpp"

namespace podproof::model {

const SwitchInfo& infoOf(Switch which);
std::vector<Switch> switchesBetween(const Cluster& a, const Cluster& b);
/// With each of `switches` the other way.
Cluster withTurned(const Cluster& cluster, const std::vector<Switch>& switches);

/// The landmarks, grouped by their rows of switches; oldest first, and `reference` last.
std::vector<std::vector<Release>> distinctReleases();
/// `reference` is later than every release.
bool isBefore(const Release& a, const Release& b);
/// The last landmark before `reference`.
Release newestRelease();

}  // namespace podproof::model
