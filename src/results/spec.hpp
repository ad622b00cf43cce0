// What the searches behind the lifecycle's specification found.
#pragma once

#include "results/diagram.hpp"
#include "results/sweep.hpp"

namespace podproof::spec {

/// What is searched. It is known without a search.
struct Scope {
  /// Those of the pictures and of `Breakers`.
  std::vector<model::Config> pods;
  /// Those on which the properties of features are judged.
  std::vector<model::Config> featurePods;
  /// Where each search for the matrix ends.
  std::size_t mostStates = 0;
  /// The name and the title of each.
  std::vector<std::pair<std::string_view, std::string_view>> pictures;
};

/// What breaks one property on one release.
struct Breakers {
  bool needsNoFault = false;
  /// Each does it alone.
  std::vector<model::Fault> faults;
  /// Only if none does: the known violations that take more.
  std::vector<std::string> scenarios;
};

/// A property that holds is left out.
using Broken = std::map<const model::Property*, Breakers>;

struct Specification {
  /// In the order of the scope.
  std::vector<graph::Diagram> pictures;
  Broken newest;
  Broken reference;
  sweep::Matrix matrix;
};

}  // namespace podproof::spec
