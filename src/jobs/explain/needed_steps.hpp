#pragma once

#include "model/model.hpp"

namespace podproof::explain {

/// The run without the steps that nothing in it depends on: the API object goes through the same
/// versions without them, so the stream is no sign that they happened. A very long run stays whole.
std::vector<std::uint32_t> neededSteps(const model::Model& model, std::vector<std::uint32_t> steps);

}  // namespace podproof::explain
