// Runs an engine on the model, and turns what it established into verdicts.
#pragma once

#include "results/check.hpp"

namespace podproof::check {

enum class Engine : std::uint8_t { explicitStates, z3, random };

/// How many steps the engine looks at, unless it is told.
std::size_t defaultDepthOf(Engine engine);

Run runJob(const Job& job, Engine engine, const ir::Limits& limits);

/// Runs `job` with each of `ladder`, whose bounds only widen, until a limit is hit. A property
/// holds only if the bounds at `needed` or later were finished.
Run widen(Job job, const std::vector<model::Bounds>& ladder, std::size_t needed, Engine engine,
          const ir::Limits& limits);

/// `limits` with that fraction of the time that is left.
ir::Limits shareOf(ir::Limits limits, double fraction);

std::vector<const model::Property*> propertiesNamed(const std::vector<std::string>& names);

}  // namespace podproof::check
