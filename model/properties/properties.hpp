#pragma once

#include <functional>

#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/prober.hpp"
#include "model/node/runtime.hpp"
#include "model/steps.hpp"

namespace podproof::model {

/// A guarantee is documented, or is a maintainers' rule, and holds on `reference`. People rely on
/// an assumption, but upstream does not promise it. A witness must be reachable, so that a model
/// in which nothing happens cannot pass. A rule is a user's own.
PODPROOF_ENUM(Standing, guarantee, assumption, witness, rule)

/// One step of a run.
struct Transition {
  const State& before;
  const Step& step;
  const State& after;
};

/// Exactly one of the three formulas is set. For a witness, it must hold somewhere.
struct Property {
  std::string_view name;
  Standing standing;
  std::string_view meaning;
  /// Holds in every state.
  Bool (*always)(const Config&, const State&) = nullptr;
  /// Holds of every step.
  std::function<Bool(const Config&, const Transition&)> everyStep;
  /// No fair run stays for ever in states where this is false.
  Bool (*recurs)(const Config&, const State&) = nullptr;
  /// If set, it is about a feature, and says nothing of a pod that does not use that.
  bool (*concerns)(const Config&) = nullptr;
};

/// Guarantees, then assumptions, then witnesses.
const std::vector<Property>& propertyTable();
/// Throws InputError.
const Property& propertyNamed(std::string_view name);

std::vector<Property> guarantees();
std::vector<Property> assumptions();
/// More assumptions: those that public bug reports rest on.
std::vector<Property> expectations();
/// Guarantees and assumptions with `concerns`.
std::vector<Property> featureProperties();
std::vector<Property> witnesses();

/// Those that say something of this configuration; all of them if none does.
std::vector<const Property*> concerning(const Config& m, std::vector<const Property*> properties);

inline Bool runs(const State& s, std::size_t i) {
  return s.node.containers[i].lastRun == Run::running;
}
inline Bool begins(const Transition& t, std::size_t i) {
  return !runs(t.before, i) && runs(t.after, i);
}
inline const ContainerStatus& shown(const State& s, std::size_t i) {
  return s.api.status.containers[i];
}

/// The pod is on a node that is on, nobody has asked for it to end, and no hook holds it up.
inline Bool isWanted(const State& s) {
  return s.api.life == Life::live && s.api.bound() && s.node.power != Power::off &&
         !s.api.status.terminal() && !s.manager.cache.status.terminal() &&
         !s.node.manifestRemoved && !hookHangs(s);
}

/// The pod is in the API on both sides of the step.
inline Bool stays(const Transition& t) { return t.before.api.present() && t.after.api.present(); }

/// Whether `test(before, after)` holds for each container's entry in the API.
template <class Test>
Bool eachEntry(const Config& m, const Transition& t, Test test) {
  return implies(stays(t), allOf(m.all(), [&](std::size_t i) {
                   return test(t.before.api.status.containers[i], t.after.api.status.containers[i]);
                 }));
}

inline Bool returnsToPending(const Transition& t) {
  return stays(t) && t.before.api.status.phase == Phase::Running &&
         t.after.api.status.phase == Phase::Pending;
}

}  // namespace podproof::model
