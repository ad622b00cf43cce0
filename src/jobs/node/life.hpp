// One pod's run of the model. It has no clock and no connection of its own.
#pragma once

#include <memory>

#include "bridge/succession.hpp"
#include "jobs/node/machine.hpp"
#include "jobs/node/script.hpp"

namespace podproof::node {

/// Steps to take in place of the ordinary ones.
struct Plan {
  std::vector<StepId> steps;
  /// After them, nothing happens until a client acts.
  bool staysSo = false;
};

class Life {
 public:
  Life(std::shared_ptr<Machine> machine, std::vector<Script> scripts, bool keepsPath);

  /// Takes steps until a watcher would see a change. False if there is none for now.
  bool advance(Clock::time_point now);
  /// When a container will exit, or a back-off end. Known once `advance` has returned false.
  std::optional<Clock::time_point> nextEvent() const { return nextEvent_; }

  /// A step that has happened outside the node. False if the model cannot take it.
  bool meet(std::optional<StepId> step);
  void follow(Plan plan);
  bool followsPlan() const { return next_ < plan_.steps.size(); }
  void rescript(std::vector<Script> scripts) { scripts_ = std::move(scripts); }

  /// The pod has activeDeadlineSeconds.
  void giveDeadline() { hasDeadline_ = true; }
  bool canSuffer(model::Fault fault) const {
    return hasDeadline_ || fault != model::Fault::deadline;
  }

  Machine& machine() const { return *machine_; }
  std::shared_ptr<const model::Model> sharedModel() const { return {machine_, &machine_->model()}; }
  const ir::Valuation& state() const { return state_; }
  model::Api api() const { return machine_->model().stateOf(state_).api; }
  /// The steps by which its containers would end by themselves now.
  std::vector<StepId> scriptedExits() const;
  /// With the exit codes of the scripts.
  bridge::Choices& choices() { return choices_; }
  const std::vector<StepId>& path() const { return path_; }

 private:
  /// Since when a container has been running, or has been waiting to be tried again.
  struct Since {
    Clock::time_point time;
    int instance = 0;
    bool blocked = false;
  };

  bool take(std::optional<StepId> step);
  bool takeOrdinary(std::set<std::pair<std::size_t, StepId>>& tried);
  bool takeTimed(Clock::time_point now);
  std::optional<StepId> exitStep(std::size_t i, const model::State& state) const;
  void noteCodes(StepId step);

  std::shared_ptr<Machine> machine_;
  std::vector<Script> scripts_;
  ir::Valuation state_;
  Plan plan_;
  std::size_t next_ = 0;
  std::vector<Since> since_;
  std::optional<Clock::time_point> nextEvent_;
  bridge::Choices choices_;
  bool hasDeadline_ = false;
  bool keepsPath_;
  std::vector<StepId> path_;
};

}  // namespace podproof::node
