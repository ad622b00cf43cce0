// A manifest for a pod of the model.
#pragma once

#include "model/config.hpp"

namespace podproof::bridge {

/// A Pod in YAML. What a manifest cannot say is left out: how a container exits, what its probes
/// answer, and its ephemeral containers.
std::string examplePod(const model::PodShape& shape);

}  // namespace podproof::bridge
