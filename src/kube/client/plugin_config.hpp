#pragma once

#include "kube/client/setting.hpp"

namespace podproof::client {

/// From a user's `exec`. `cluster` is the one that the user is for.
Plugin readPlugin(const Setting& exec, const Setting& cluster);

}  // namespace podproof::client
