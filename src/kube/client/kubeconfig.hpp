#pragma once

#include "kube/client/access.hpp"
#include "podproof/kube_client.hpp"

namespace podproof::client {

/// From the kubeconfig, or from the service account if there is none. Throws KubeconfigError.
Access findAccess(const KubeOptions& options, const std::string& serviceAccountFolder);

}  // namespace podproof::client
