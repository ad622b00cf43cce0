// The model that all pods of one shape run on.
#pragma once

#include <set>
#include <unordered_map>

#include "model/model.hpp"

namespace podproof::node {

using StepId = std::uint32_t;

/// With no bound on restarts, and with the faults that clients cause as well as these.
model::Config withoutBounds(model::Config config, const std::set<model::Fault>& faults);

class Machine {
 public:
  explicit Machine(model::Config config);

  const model::Model& model() const { return model_; }
  const model::Config& config() const { return model_.config(); }
  std::optional<StepId> step(const std::string& name) const;
  std::optional<StepId> step(std::string_view name, std::size_t container) const;

  /// Null if the step cannot happen, or changes nothing. Valid until the next call.
  const ir::Valuation* after(const ir::Valuation& state, StepId step);
  /// The values that a watcher sees.
  std::string shown(const ir::Valuation& state) const;

  /// The fair steps and a back-off, most urgent first.
  const std::vector<StepId>& urgent() const { return urgent_; }
  /// Those of timers and of cleaning up, which an ordinary life takes only when all is quiet.
  const std::vector<StepId>& chores() const { return chores_; }

 private:
  struct Known {
    std::vector<bool> enabled;
    std::map<StepId, ir::Valuation> next;
  };

  model::Model model_;
  std::map<std::string, StepId> names_;
  std::vector<std::size_t> shownVariables_;
  std::vector<StepId> urgent_;
  std::vector<StepId> chores_;
  /// Ordinary lives go through the same states.
  std::unordered_map<std::string, Known> known_;
};

}  // namespace podproof::node
