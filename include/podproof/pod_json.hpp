// Pods as Kubernetes writes them. Fields that `Pod` lacks are ignored, and so not printed again.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "podproof/pod.hpp"

namespace podproof {

/// The message starts with the path of the field at fault, such as "pod.spec.containers[0].name".
class JsonError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// These throw JsonError.
Pod parsePod(std::string_view json);
PodStatus parsePodStatus(std::string_view json);

/// One line of JSON.
std::string printPod(const Pod& pod);
std::string printPodStatus(const PodStatus& status);

}  // namespace podproof
