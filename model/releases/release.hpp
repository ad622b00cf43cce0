#pragma once

#include <bitset>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/releases/switches.hpp"

namespace podproof::model {

/// Kubernetes 1.<minor>.<patch>.
struct Version {
  int minor = 0;
  int patch = 0;
  /// False for an alpha, beta or release candidate, which comes before its patch.
  bool released = true;

  auto operator<=>(const Version&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Upstream has merged it for a release after the newest.
bool isUpcoming(const SwitchInfo& info);

/// One binary's row of switches.
class Release {
 public:
  /// `reference`: the newest release and our own fixes.
  Release();

  /// Takes "1.17", "1.17.2", "v1.29.4-eks-1a2b" or "reference". Throws InputError.
  static Release parse(std::string_view text);

  /// Every release at which a switch changes, each minor's first, and `reference`; oldest first.
  static std::vector<Release> landmarks();

  /// The first release that `offers` the change, backports aside; `reference` for a fix of ours.
  static Release firstToOffer(Switch which);

  const std::string& name() const { return name_; }
  /// Empty for `reference`.
  const std::optional<Version>& version() const { return version_; }
  /// For `reference`, that of the newest release.
  int minor() const;
  bool has(Switch which) const { return on_[static_cast<std::size_t>(which)]; }
  /// It has the change, or has it behind a feature gate that is off by default.
  bool offers(Switch which) const;
  void set(Switch which, bool on) { on_[static_cast<std::size_t>(which)] = on; }

 private:
  std::string name_;
  std::optional<Version> version_;
  std::bitset<static_cast<std::size_t>(Switch::count)> on_;
};

/// "1.22.0 to 1.26.x", or up to the patch before `next` if that is in the minor of `last`. `next`
/// is the first release after the range, or null.
std::string describeRange(const Release& first, const Release& last, const Release* next);

/// The release that fixed an upstream report, where no switch stands for the fix. Otherwise empty.
std::optional<Release> releaseThatFixed(int report);
/// The same as text, such as "1.8".
std::string_view fixedInText(int report);

}  // namespace podproof::model
