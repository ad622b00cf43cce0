// A run of the model in Kubernetes words.
#pragma once

#include "results/check.hpp"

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
  /// The step's file and line in model/.
  std::string source;
  /// "pkg/kubelet/pod_workers.go:UpdatePod". Empty for a step that is no Kubernetes code.
  std::string upstream;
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

}  // namespace podproof::check
