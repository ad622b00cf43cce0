// --rules, for the commands that search the model.
#pragma once

#include "cli/targets.hpp"
#include "results/belief.hpp"

namespace podproof::cli {

/// It must outlive the jobs that it is added to.
class Beliefs {
 public:
  explicit Beliefs(const Arguments& arguments);

  bool empty() const { return chosen_.empty(); }
  /// Without the names of rules in --property.
  const Arguments& otherArguments() const { return others_; }
  /// They take the place of the target's properties, unless --property has named those.
  void addTo(Target& target) const;

 private:
  Arguments others_;
  std::vector<std::shared_ptr<const check::Belief>> chosen_;
};

Option beliefsOption();

}  // namespace podproof::cli
