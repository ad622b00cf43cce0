// Between the model's values and real Pod objects.
#pragma once

#include "model/kubelet/status_manager.hpp"
#include "status/protocol/messages.hpp"

namespace podproof::difftest {

constexpr std::string_view gateType = "example.com/gate";
/// Every pod from the API has this condition, which is not the kubelet's to touch.
constexpr std::string_view foreignType = "example.com/foreign";
constexpr Time epoch{std::chrono::seconds(1'700'000'000)};

/// What a real pod has, and the model leaves open.
struct Identity {
  std::string name;
  std::string uid;
  /// A container's own restart policy is spelt as Never, with rules.
  bool usesRestartRules = false;
  /// Termination messages are longer than a status may hold.
  bool wordy = false;
};

/// A status that an implementation gave, and the model's value for it.
struct Known {
  const PodStatus* real = nullptr;
  const model::Status* abstract = nullptr;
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
  std::string containerID(std::size_t container, int instance) const;
  /// An instance that ended so, or has not ended.
  ContainerInstance instanceOf(std::size_t container, const model::Sym<model::Exit>& exit) const;
  ContainerState terminated(std::size_t container, const model::Sym<model::Exit>& exit,
                            const std::string& id) const;
  ContainerStatus entryOf(std::size_t container, const model::ContainerStatus& entry) const;
  void addConditions(PodStatus& real, const model::Status& status, const Known& known) const;
  RuntimeStatus runtimeOf(const model::Call& call) const;

  const model::Config& m;
  Identity identity_;
  Pod blank_;
};

}  // namespace podproof::difftest
