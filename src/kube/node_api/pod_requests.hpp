// What a simulated node asks of the API server about a pod. Each request names the pod's UID, so it
// cannot reach another pod of that name, and is safe to repeat.
#pragma once

#include <map>

#include "kube/client/connection.hpp"
#include "podproof/pod.hpp"

namespace podproof::node_api {

/// Conditions that neither status has are left as they are.
client::HttpRequest statusChange(const PodMetadata& pod, const PodStatus& from,
                                 const PodStatus& to);
client::HttpRequest deletion(const PodMetadata& pod, bool graceful);
client::HttpRequest finalizerChange(const PodMetadata& pod, bool holds);
client::HttpRequest binding(const PodMetadata& pod, const std::string& node);

/// What a pod's object says to a simulated node.
struct Wishes {
  std::map<std::string, std::string> annotations;
  std::map<std::string, std::string> nodeSelector;
  std::string schedulerName;
};

/// Throws JsonError.
Wishes readWishes(std::string_view podJson);

}  // namespace podproof::node_api
