#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jobs/audit/rules.hpp"
#include "kube/time.hpp"

namespace podproof::audit {

/// A report or fix in kubernetes/kubernetes with the same symptom.
struct Upstream {
  std::string url;
  /// "1.18, 1.17.10". Empty if no fixed release is known.
  std::string fixedIn;
};

struct Finding {
  Rule rule;
  Severity severity;
  std::string uid;
  std::string namespaceName;
  std::string pod;
  /// Empty for a finding about the whole pod.
  std::string container;

  std::uint64_t event = 0;
  std::string file;
  std::uint64_t line = 0;
  /// The latest time that the pod had shown by then; 0 if none.
  kube::Time time = 0;

  std::string message;
  /// Empty if this is the first version of the pod.
  std::string before;
  std::string after;
  std::optional<Upstream> upstream;
  /// The rule has already been reported for this pod, at this severity.
  bool repeat = false;
};

}  // namespace podproof::audit
