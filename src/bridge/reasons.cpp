#include "bridge/reasons.hpp"

#include <algorithm>
#include <array>

#include "model/names.hpp"

namespace podproof::bridge {
namespace {

using model::Reason;

/// The reasons with which the kubelet refuses to admit a pod.
bool isRejection(std::string_view reason) {
  static constexpr auto reasons = std::to_array<std::string_view>(
      {"NodeAffinity", "MatchNodeSelector", "NodeName", "HostName", "NodePorts", "PodFitsHostPorts",
       "TaintToleration", "InvalidNodeInfo", "UnknownReason", "UnexpectedPredicateFailureType",
       "SysctlForbidden", "NodeShutdown", "PodOSNotSupported", "PodOSSelectorNodeLabelDoesNotMatch",
       "InitContainerRestartPolicyForbidden", "PodFeatureUnsupported",
       "VolumeAttachmentLimitExceeded"});
  // UnexpectedAdmissionError, TopologyAffinityError, SMTAlignmentError and their like.
  return reason.starts_with("OutOf") || reason.ends_with("Error") ||
         std::ranges::find(reasons, reason) != reasons.end();
}

}  // namespace

std::optional<Reason> knownReason(std::string_view reason) {
  // NodeLost is the node controller's, which changes nothing else.
  if (reason.empty() || reason == "NodeLost") return Reason::none;
  if (reason == "Shutdown") return Reason::Terminated;  // its first name
  for (const Reason kill :
       {Reason::Evicted, Reason::Preempting, Reason::DeadlineExceeded, Reason::Terminated}) {
    if (reason == nameOf(kill)) return kill;
  }
  return isRejection(reason) ? std::optional(Reason::Rejected) : std::nullopt;
}

Reason readReason(std::string_view reason) {
  return knownReason(reason).value_or(Reason::Rejected);
}

std::optional<model::Fault> faultBehind(std::string_view message) {
  const auto says = [&](std::string_view word) {
    return message.find(word) != std::string_view::npos;
  };
  if (says("preempted")) return model::Fault::preemption;
  if (says("node shutdown")) return model::Fault::shutdown;
  if (says("low on resource")) return model::Fault::eviction;
  return {};
}

std::string writeReason(Reason reason) { return reason == Reason::none ? "" : nameOf(reason); }

}  // namespace podproof::bridge
