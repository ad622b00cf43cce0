#pragma once

#include "jobs/difftest/objects.hpp"

namespace podproof::difftest {

/// One configuration of the model whose calls are all tried.
struct Suite {
  std::string name;
  model::Config config;
  /// With two, their calls are interleaved in every way.
  std::vector<Identity> pods;
  /// The calls come in any order, and not only as the rest of the model makes them.
  bool anyOrder = false;
  /// Only the calls of runs in which each actor finishes what it has begun.
  bool hurried = true;
  /// The one of `protocol::optionalFeatures` that it needs, if any.
  std::string feature;
};

std::vector<Suite> suitesFor(const model::Cluster& cluster);

}  // namespace podproof::difftest
