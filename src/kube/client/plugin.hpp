#pragma once

#include "kube/client/access.hpp"
#include "kube/client/cancellation.hpp"

namespace podproof::client {

/// Runs it once, by the ExecCredential protocol. One that has the terminal may outlast `patience`.
/// Throws KubeconfigError, which shows none of its arguments, environment or output.
Identity runPlugin(const Plugin& plugin, std::chrono::milliseconds patience,
                   const Cancellation& cancellation);

}  // namespace podproof::client
