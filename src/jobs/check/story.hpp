// A run of the model in Kubernetes words.
#pragma once

#include "jobs/check/check.hpp"

namespace podproof::check {

/// One of the places that hold the pod's state, each with its own delay.
struct Copy {
  std::string_view place;
  /// Empty while it holds nothing that will be read.
  std::string text;
  /// Whom a step that changes it reads from, or else writes to. Both can be empty.
  std::string_view readFrom;
  std::string_view writtenTo;
};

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
  /// As they are after the step, from the containers to the API and back to the kubelet.
  std::vector<Copy> copies;
  bool fault = false;
};

struct Story {
  std::vector<Scene> scenes;
  std::optional<std::size_t> loop;
  /// The copies before the first step.
  std::vector<Copy> start;
};

Story tell(const model::Model& model, const ir::Path& path);

/// "Running, Ready; app: running, ready".
std::string describeStatus(const model::Config& m, const model::Status& status);
std::string describeCopy(const model::Config& m, const model::PodCopy& pod);
std::string describeRuntime(const model::Config& m, const model::Runtime& runtime);
std::string describeApi(const model::Config& m, const model::Api& api);

}  // namespace podproof::check
