// A status as a real kubelet would write it after another one: with the IDs, times and reasons
// that the model leaves open, and each of them the same for as long as its cause is.
#pragma once

#include <map>

#include "model/state.hpp"
#include "podproof/pod.hpp"

namespace podproof::bridge {

/// Where one value of the model stands for several real ones.
struct Question {
  enum class Topic : std::uint8_t {
    errorCode,
    /// An exit code that a restart rule names.
    ruleCode,
    waitingReason,
    rejection,
    /// Whether a scheduler bound the pod.
    scheduled,
    /// Whether a readiness gate that is not open has a condition.
    closedGate
  };
  static constexpr int anyRun = -1;

  Topic topic;
  std::size_t container = 0;
  /// The restart count, for a code. `Choices::version`, for what can change at any time.
  int run = 0;

  auto operator<=>(const Question&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Choices {
  std::map<Question, std::string> answers;
  int version = 0;
  /// The questions that had no answer, with their choices. The first was taken.
  std::map<Question, std::vector<std::string>> open;
};

/// What is particular to one pod.
struct Identity {
  std::string uid;
  /// In the order of the shape.
  std::vector<std::string> names;
  std::vector<std::string> images;
  std::string podIP;
  std::string hostIP;
};

PodStatus nextStatus(const model::Config& m, const model::Api& api, const Identity& pod,
                     const PodStatus& previous, Time now, Choices& choices);

}  // namespace podproof::bridge
