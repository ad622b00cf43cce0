#pragma once

#include "kube/client/setting.hpp"

namespace podproof::client {

/// From a kubeconfig's cluster.
Endpoint readCluster(const Setting& cluster);

/// A host name or an IP address as a URL spells it. Empty if it is neither.
std::string hostInUrl(const std::string& name);

}  // namespace podproof::client
