// Between the reason of a pod's status and the model's.
#pragma once

#include <optional>

#include "model/api/status.hpp"

namespace podproof::bridge {

/// Empty for a reason that no release is known to give.
std::optional<model::Reason> knownReason(std::string_view reason);
/// Admission handlers name their own reasons, so an unknown one is a rejection.
model::Reason readReason(std::string_view reason);
std::string writeReason(model::Reason reason);

/// From the message of the kubelet's DisruptionTarget.
std::optional<model::Fault> faultBehind(std::string_view message);

}  // namespace podproof::bridge
