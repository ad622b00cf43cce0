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

protocol::Call::Kind kindOf(model::CallKind kind);
/// The status that the model generates for a sync, before its manager stamps and caches it.
model::Status generatedBy(const model::Config& m, model::Manager manager, const model::Call& sync);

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
  /// Makes a sync the `set` of what it generates, for a subject that generates nothing.
  void replaceBySet(protocol::Call& sync, const model::Status& generated,
                    const Known& cached) const;

  model::Status abstracted(const PodStatus& status) const;

 private:
  const model::Config& m;
  Identity identity_;
  bridge::Details details_;
  Pod blank_;
};

}  // namespace podproof::difftest
