// The status manager's own transition graph, cut out of the whole model's.
#pragma once

#include "engine/graph/components.hpp"
#include "engine/ir/limits.hpp"
#include "model/model.hpp"

namespace podproof::difftest {

struct Transition {
  model::Manager before;
  model::Call call;
  model::Manager after;
  PODPROOF_FIELDS(before, call, after)

  explicit Transition(std::size_t size)
      : before(size), call(model::CallKind::sync, size), after(size) {}
};

/// A vertex is a state of the manager, and 0 is the empty one. An edge is a call that some
/// reachable state of the model makes in it. A manager sees nothing but its calls, so every walk is
/// a fair test.
struct Machine {
  graph::Adjacency edges;
  /// For each edge: whose call it is, and which of `transitions`.
  std::vector<std::pair<std::uint8_t, std::uint32_t>> labels;
  /// Each fills a `Transition`.
  std::vector<ir::Valuation> transitions;
  std::size_t modelStates = 0;
  /// If not `none`, the machine is empty.
  ir::Cutoff cutoff = ir::Cutoff::none;
};

/// What the writer held for a request that is over tells no two states of a manager apart.
void forgetFinishedSend(model::Manager& manager);

Machine machineOf(const model::Config& config, bool hurried, const ir::Limits& limits);
/// Throws CutOff.
Machine machineOf(const model::Model& model, bool hurried, const ir::Limits& limits);
/// A few of the calls of `one`, and those of the writer, in every order. A manager must not rely on
/// the order in which a kubelet happens to call it.
Machine inAnyOrder(const model::Config& config, const Machine& one);
/// Every interleaving of two pods that each behave as in `one`.
Machine interleaved(const Machine& one);

}  // namespace podproof::difftest
