// Points the reductions at the lifecycle. What this file names is advice: a wrong name costs states
// or precision, and cannot make a pass unsound.
#pragma once

#include "engine/reduce/cases.hpp"
#include "model/model.hpp"
#include "results/reductions.hpp"

namespace podproof::check {

/// From so many containers on, a search of all their interleavings seldom ends.
constexpr std::size_t widePod = 4;

/// The one that the step is named for.
std::optional<std::size_t> containerOf(const model::Config& m, const model::Step& step);

/// Which reductions to apply together.
enum class Recipe : std::uint8_t {
  quick,    // exact, and cheap to apply; it keeps which steps can happen
  exact,    // exact for the goals
  adding,   // has every run of the model, and more; its actions come in several ways
  hurried,  // has only some runs of the model
  hasty,    // the same, with no analysis: for a search that goes nearly straight
};

struct Reduced {
  ir::System system;
  reduce::Reductions used;
};

/// `system` has the model's actions and variables at their indices, and any goals.
Reduced reduced(const model::Model& model, ir::System system, Recipe recipe,
                const reduce::Reductions& without = {});

/// Each step that containers of one role and policy have in common. `apart` is of a kind of its
/// own.
std::vector<reduce::Group> likeSteps(const model::Model& model, std::optional<std::size_t> apart);

/// The actions of each kind of fault, if a run can have only one fault. Otherwise there are none.
std::vector<reduce::Group> faultsApart(const model::Model& model);

}  // namespace podproof::check
