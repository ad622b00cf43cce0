#pragma once

#include "difftest/objects.hpp"

namespace podproof::difftest {

/// One configuration of the model whose calls are all tried.
struct Suite {
  std::string name;
  model::Config config;
  /// With two, their calls are interleaved in every way.
  std::vector<Identity> pods;
};

std::vector<Suite> suitesFor(const model::Cluster& cluster);

}  // namespace podproof::difftest
