// What a real pod has, and the model leaves open: names, IDs, times and messages. They depend only
// on what the model has, so they never tell two statuses apart.
#pragma once

#include "model/config.hpp"
#include "podproof/runtime_status.hpp"

namespace podproof::bridge {

constexpr Time epoch{std::chrono::seconds(1'700'000'000)};
constexpr const char* podIP = "192.0.2.7";
constexpr const char* hostIP = "192.0.2.1";
constexpr const char* blockedReason = "CrashLoopBackOff";
constexpr const char* blockedMessage = "back-off 10s";
constexpr std::size_t messageBytesPerPod = 12 * 1024;

struct Details {
  const model::Config& m;
  std::string uid;
  /// Termination messages are longer than a status may hold.
  bool wordy = false;

  /// Empty for the instance 0.
  std::string containerID(std::size_t container, int instance) const;
  /// An instance that ended so, or has not ended.
  ContainerInstance instanceOf(std::size_t container, model::Exit exit) const;
};

inline std::string messageOf(const std::string& reason) {
  return reason.empty() ? "" : reason + "!";
}

}  // namespace podproof::bridge
