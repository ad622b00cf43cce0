// The model's calls and statuses for one pod, as the protocol has them.
#pragma once

#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"
#include "model/kubelet/status_manager.hpp"
#include "status/protocol/messages.hpp"

namespace podproof::difftest {

using bridge::epoch;
using bridge::gateType;
using bridge::Known;

/// Every pod from the API has this condition, which is not the kubelet's to touch.
constexpr std::string_view foreignType = "example.com/foreign";

struct Identity {
  std::string name;
  std::string uid;
  /// A container's own restart policy is spelt as Never, with rules.
  bool usesRestartRules = false;
  /// Termination messages are longer than a status may hold.
  bool wordy = false;
};

class Objects {
 public:
  Objects(const model::Config& config, Identity identity);

  const Identity& identity() const { return identity_; }

  /// The model has no messages or times. Where `status` agrees with `known`, they are taken from
  /// there, as they would be had the implementation written that part.
  PodStatus statusOf(const model::Status& status, const Known& known = {}) const;
  Pod podOf(const model::Status& status, bool deleted, const Known& known = {}) const;
  /// The UID of the API object, which for a static pod is its mirror's.
  std::string apiUid() const { return identity_.uid + (m.pod.isStatic ? "-mirror" : ""); }
  /// All but `now` and `keep`.
  protocol::Call callOf(const model::Call& call, const Known& known) const;

  model::Status abstracted(const PodStatus& status) const;

 private:
  const model::Config& m;
  Identity identity_;
  bridge::Details details_;
  Pod blank_;
};

}  // namespace podproof::difftest
