// The lifecycle's specification, generated from the model.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/ir/limits.hpp"

namespace podproof::spec {

struct Specification {
  std::string markdown;
  /// DOT, by the name of the SVG file that the text refers to.
  std::map<std::string, std::string> pictures;
};

std::vector<std::string> pictureFiles();

/// All that the specification depends on: its fixed text, and a fingerprint of each model searched.
std::string sources();

/// Empty if a limit was hit.
std::optional<Specification> generate(const ir::Limits& limits);

}  // namespace podproof::spec
