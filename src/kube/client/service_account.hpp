// What the kubelet gives each pod, so that it can reach its cluster's API server.
#pragma once

#include "kube/client/access.hpp"

namespace podproof::client {

/// Whether the environment has the server's address.
bool runsInCluster();

/// Throws KubeconfigError.
Access readServiceAccount(const std::string& folder);

}  // namespace podproof::client
