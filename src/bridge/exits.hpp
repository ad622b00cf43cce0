// Between a container's exit code with its reason, and the model's classes of exit.
#pragma once

#include <array>

#include "kube/event.hpp"
#include "model/config.hpp"

namespace podproof::bridge {

/// The exit that stands for a class.
struct Ending {
  std::int32_t code;
  std::string_view reason;
  std::string_view words;
};

constexpr Ending endingOf(model::Exit exit) {
  // In the order of `model::Exit`.
  constexpr std::array<Ending, 11> endings{{
      {0, "", "none"},
      {0, "Completed", "exit 0"},
      {1, "Error", "exit with an error"},
      {137, "ContainerStatusUnknown", "137 ContainerStatusUnknown"},
      {255, "Unknown", "255 Unknown"},
      {128, "StartError", "128 StartError"},
      {0, "", "exit 0, no reason"},
      {42, "Error", "exit with a code that a rule names"},
      {137, "OOMKilled", "137 OOMKilled"},
      {88, "Error", "exit with a code that restarts all"},
      {137, "RestartingAllContainers", "137 RestartingAllContainers"},
  }};
  return endings.at(static_cast<std::size_t>(exit));
}

/// An error that one of `rules` names is `retryable` or `restartsAll`, by the first that does.
model::Exit exitOf(const kube::ContainerState& state,
                   const std::vector<kube::RestartRule>& rules = {});

/// False for a termination that no runtime and no kubelet gives, such as Completed with 1.
bool reasonFitsCode(const kube::ContainerState& state);

/// The classes of exit that `rules` answer with a restart: of `all` containers, or of their own.
std::vector<model::Exit> exitsNamedBy(const std::vector<kube::RestartRule>& rules, bool all);

}  // namespace podproof::bridge
