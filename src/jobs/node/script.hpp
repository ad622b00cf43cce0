// What a pod's annotations say that its containers do.
#pragma once

#include <chrono>
#include <map>

#include "kube/event.hpp"
#include "model/config.hpp"

namespace podproof::node {

using Clock = std::chrono::steady_clock;

constexpr std::string_view annotationPrefix = "podproof/";

struct Script {
  /// Empty if it runs until it is stopped.
  std::optional<Clock::duration> runTime;
  /// By restart count. The last is also that of all later runs.
  std::vector<int> exitCodes{0};
  int stopCode = 0;
  std::vector<kube::RestartRule> rules;

  int codeOfRun(int restarts) const;
};

/// One for each container of the model. Throws InputError.
std::vector<Script> readScripts(const model::Config& m, const kube::Event& pod,
                                const std::map<std::string, std::string>& annotations);

}  // namespace podproof::node
