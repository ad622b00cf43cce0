#pragma once

#include <map>

#include "model/releases/release.hpp"

namespace podproof::model {

/// A kubelet and a control plane, with any feature gates and switches that were set by hand.
class Cluster {
 public:
  Cluster() = default;
  /// An empty `controlPlane` means the kubelet's release.
  explicit Cluster(std::string_view kubelet, std::string_view controlPlane = {});

  /// Applies "NAME=on" or "NAME=off", which outranks any gate. Throws InputError.
  void set(std::string_view setting);
  /// Applies "NAME=true" or "NAME=false" to each binary that lets it be set. Throws InputError if
  /// neither does.
  void setGate(std::string_view setting);
  /// Other releases, with the same switches, and the same gates where they can be set.
  Cluster movedTo(std::string_view kubelet, std::string_view controlPlane = {}) const;

  /// Asks the binary that the switch belongs to.
  bool has(Switch which) const;
  const Release& kubelet() const { return kubelet_; }
  const Release& controlPlane() const { return controlPlane_; }
  const std::vector<std::string>& settings() const { return settings_; }
  /// Each as "NAME=true" or "NAME=false".
  std::vector<std::string> gates() const;
  /// "kubelet 1.13.0, control plane 1.14.0".
  std::string describe() const;

 private:
  /// Why neither binary takes it. Empty if one does.
  std::string refusalOf(const std::string& gate, bool value) const;
  void applyOverrides();

  Release kubelet_;
  Release controlPlane_;
  std::vector<std::string> settings_;
  std::map<std::string, bool> gates_;
};

}  // namespace podproof::model
