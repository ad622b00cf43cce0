#pragma once

#include "kube/client/channel.hpp"

namespace podproof::client {

/// As KubeClient::watchPods.
void watchPods(Channel channel, const std::string& nodeName, PodListener& listener);

}  // namespace podproof::client
