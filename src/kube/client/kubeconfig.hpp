#pragma once

#include "kube/client/access.hpp"

namespace podproof::client {

/// The arguments are those of KubeOptions. Throws KubeconfigError.
Access readKubeconfig(const std::string& file, const std::string& context);

/// Takes the token from its file again. While that holds none, as in a rotation, the last stays.
void refreshToken(Access& access);

}  // namespace podproof::client
