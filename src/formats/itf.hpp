// Traces in the Informal Trace Format (Apalache ADR-015).
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "results/story.hpp"

namespace podproof::check {

nlohmann::ordered_json toJson(const Scene& scene);
std::string toItf(const Trace& trace);

/// A trace as its file has it, whether or not today's model can follow it.
struct StoredTrace {
  std::string scenario;
  const model::Property* property = nullptr;
  model::Config config;
  Story story;
  /// The initial state and the state after each step, with each variable's value as text.
  std::vector<std::map<std::string, std::string>> states;
  /// For messages: where each of those is in the file.
  std::vector<std::string> places;
  /// The version of the model that made it, and for version 1 the reductions that were off.
  int modelVersion = 1;
  reduce::Reductions without;
  /// Owns `property`, if that is a user's rule. It has no formula yet.
  std::shared_ptr<const model::Property> rule;
};

StoredTrace readItf(const std::string& path);

}  // namespace podproof::check
