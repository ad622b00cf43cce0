#include "podproof/pod.hpp"

namespace podproof {

const Condition* PodStatus::condition(std::string_view type) const {
  for (const Condition& candidate : conditions) {
    if (candidate.type == type) return &candidate;
  }
  return nullptr;
}

const ContainerStatus* PodStatus::container(std::string_view name) const {
  for (const auto* entries :
       {&containerStatuses, &initContainerStatuses, &ephemeralContainerStatuses}) {
    for (const ContainerStatus& entry : *entries) {
      if (entry.name == name) return &entry;
    }
  }
  return nullptr;
}

}  // namespace podproof
