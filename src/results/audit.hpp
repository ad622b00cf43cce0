// What the rules found in a stream.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "kube/time.hpp"
#include "results/audit_rules.hpp"
#include "results/baseline.hpp"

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
  /// The baseline has it.
  bool known = false;
  /// Set, in place of `rule`, for one of the user's own.
  const RuleInfo* own = nullptr;

  const RuleInfo& info() const { return own != nullptr ? *own : infoOf(rule); }
};

/// A rule that the input could not fully feed.
struct Skipped {
  const RuleInfo* rule;
  std::string reason;
  /// It ran, on less evidence.
  bool partly = false;
};

/// What is known when the input has ended.
struct Outcome {
  std::uint64_t events = 0;
  std::uint64_t pods = 0;
  /// The number of findings, by severity.
  std::array<std::uint64_t, 3> findings{};
  /// Empty if none was given.
  std::string release;
  std::vector<Skipped> skipped;
  std::vector<std::string> notices;
  /// Why reading stopped early; empty if it did not.
  std::string error;
  std::optional<baseline::Changes> changes;

  std::uint64_t count(Severity severity) const {
    return findings[static_cast<std::size_t>(severity)];
  }
};

}  // namespace podproof::audit
