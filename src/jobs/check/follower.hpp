#pragma once

#include <map>

#include "model/model.hpp"

namespace podproof::check {

/// A run of the model with no reduction, which is told its steps by name.
class Follower {
 public:
  explicit Follower(const model::Model& model) : model_(model), state_(model.system().initial()) {}

  /// False, with no effect, if it cannot happen now.
  bool take(const std::string& step);
  bool takeIfItChanges(const std::string& step);
  /// Has the writer take a snapshot, if a new version or reconciliation gives it cause.
  void beginSend();

  const ir::Path& path() const { return path_; }
  const ir::Valuation& state() const { return state_; }
  model::State now() const { return model_.stateOf(state_); }

  /// For a step that cannot happen now.
  std::string whyNot(const std::string& step) const;
  /// The first variable that has another value than in a file; empty if there is none.
  std::string differenceFrom(const std::map<std::string, std::string>& stored) const;

 private:
  const model::Model& model_;
  ir::Valuation state_;
  ir::Path path_;
};

}  // namespace podproof::check
