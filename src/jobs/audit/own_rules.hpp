// The user's own rules, in CEL.
#pragma once

#include "jobs/audit/step.hpp"
#include "kube/cel/pod.hpp"

namespace podproof::audit {

/// What they keep of one pod.
struct OwnMemory {
  std::optional<cel::Pod> last;
  std::vector<bool> reported;
};

class OwnRules {
 public:
  explicit OwnRules(std::vector<cel::Rule> rules);
  OwnRules(const OwnRules&) = delete;

  const std::vector<RuleInfo>& table() const { return table_; }
  /// Adds to the step's findings. `memory` is made only when there is something to keep.
  void check(Step& step, const fields::TapeCursor& object,
             std::unique_ptr<OwnMemory>& memory) const;

 private:
  std::vector<cel::Rule> rules_;
  std::vector<std::string> statements_;
  std::vector<RuleInfo> table_;
  cel::Projection projection_;
  bool needsLast_ = false;
};

}  // namespace podproof::audit
