#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "podproof/status_core.hpp"

namespace podproof::client {

/// Whether the patch rewrites a list of containers that has entries. The API replaces such a list
/// whole, so the patch must repeat the fields that ContainerStatus lacks.
bool needsServerStatus(const ApiRequest& request);

/// The strategic merge patch from `fetched` to `merged`, with both preconditions. If it is needed,
/// `serverStatus` is the JSON from which `fetched` was read.
std::string statusPatch(const ApiRequest& request, const nlohmann::json& serverStatus);

}  // namespace podproof::client
