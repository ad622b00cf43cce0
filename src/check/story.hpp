// A run of the model in Kubernetes words.
#pragma once

#include "check/check.hpp"

namespace podproof::check {

struct Scene {
  std::string action;
  std::string actor;
  std::string text;
  /// "model/worker.cpp:120".
  std::string source;
  /// What the step changed, other than the API and the truth: a place, and what it holds now.
  std::vector<std::pair<std::string, std::string>> changes;
  /// Both as they are after the step.
  std::string api;
  std::string truth;
};

struct Story {
  std::vector<Scene> scenes;
  std::optional<std::size_t> loop;
};

Story tell(const model::Model& model, const ir::Path& path);

/// "Running, Ready; app: running, ready".
std::string describeStatus(const model::Config& m, const model::Status& status);
std::string describeCopy(const model::Config& m, const model::PodCopy& pod);
std::string describeRuntime(const model::Config& m, const model::Runtime& runtime);
std::string describeApi(const model::Config& m, const model::Api& api);

}  // namespace podproof::check
