#pragma once

#include "engine/ir/system.hpp"
#include "model/properties/properties.hpp"

namespace podproof::model {

/// Rises when a stored trace can no longer be taken as it is. check/migration.cpp follows older
/// ones.
constexpr int modelVersion = 3;

/// The lifecycle for one configuration, as a system that the engines can search.
class Model {
 public:
  /// Changes a step. A test plants a bug with it, to show that a property can fail.
  using Mutation = std::function<void(const Config&, Step&)>;

  explicit Model(Config config, const Mutation& mutate = {});
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const Config& config() const { return config_; }
  /// With every variable and no goal. Action i is `steps()[i]`.
  const ir::System& system() const { return system_; }
  /// The steps that the configuration allows.
  const std::vector<Step>& steps() const { return steps_; }

  /// The system with a goal for each property: its violation, or for a witness the witness itself.
  ir::System withGoals(const std::vector<const Property*>& properties) const;

  /// The variables, and their values after each step, as expressions of `system()`.
  const State& before() const { return before_; }
  const State& after(std::size_t step) const { return after_[step]; }

  /// A state in which every term is a constant.
  State stateOf(const ir::Valuation& values) const;
  /// Takes a step from such a state. The result has the calls that the step made.
  State take(const State& state, std::size_t step) const;

 private:
  Config config_;
  ir::System system_;
  State before_;
  std::vector<Step> steps_;
  std::vector<State> after_;
};

}  // namespace podproof::model
