// How Kubernetes spells the values of pod.hpp.
#pragma once

#include <array>
#include <string_view>

namespace podproof::status {

constexpr std::array<std::string_view, 3> policyNames{"Always", "OnFailure", "Never"};
constexpr std::array<std::string_view, 2> operatorNames{"In", "NotIn"};
constexpr std::array<std::string_view, 2> actionNames{"Restart", "RestartAllContainers"};
constexpr std::array<std::string_view, 3> truthNames{"False", "True", "Unknown"};
constexpr std::array<std::string_view, 4> kindNames{"", "waiting", "running", "terminated"};
constexpr std::array<std::string_view, 6> phaseNames{"",          "Pending", "Running",
                                                     "Succeeded", "Failed",  "Unknown"};
constexpr const char* sourceAnnotation = "kubernetes.io/config.source";
constexpr const char* mirrorAnnotation = "kubernetes.io/config.mirror";

}  // namespace podproof::status
