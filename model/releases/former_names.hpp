#pragma once

#include <string_view>

#include "model/releases/cluster.hpp"

namespace podproof::model {

/// What "path:function" was called in the cluster's release of the binary that it is part of. Empty
/// if that release does not have the feature yet.
std::string_view goFunctionIn(const Cluster& cluster, std::string_view newestName);

}  // namespace podproof::model
