#pragma once

#include "engine/ir/limits.hpp"
#include "engine/search/expander.hpp"

namespace podproof::search {

/// The reachable states of a system, explored breadth first.
///
/// Ids depend on how threads interleave, but the set of states at each depth does not. So every
/// choice between states goes by depth and content, and results are the same for any thread count.
class Space {
 public:
  /// Called with each block that has been loaded into a thread's batch.
  using Visit = std::function<void(unsigned thread, const Block&, Batch&)>;

  /// `conditions` are evaluated on every state; a visitor reads them from the batch.
  Space(const ir::System& system, const std::vector<ir::NodeId>& conditions, ir::Limits limits);

  /// Visits the deepest level and adds the next one, unless a limit cuts it off.
  ir::Cutoff deepen(const Visit& visit = {});
  /// Deepens to the end.
  ir::Cutoff exhaust();
  bool exhausted() const { return levels_.back().empty(); }

  /// Loads `blocks` into batches of `kernel`, on all threads. Stops when the limits expire.
  ir::Cutoff sweep(const Kernel& kernel, const std::vector<Block>& blocks,
                   const Visit& visit) const;

  /// A shortest path to each target. There are no parent links: each level before a target is
  /// expanded again, which saves their memory and picks the same path every time.
  std::vector<ir::Path> pathsTo(std::vector<StateId> targets) const;

  const ir::System& system() const { return system_; }
  const Kernel& kernel() const { return kernel_; }
  const CodedStore& store() const { return store_; }
  const ir::Limits& limits() const { return limits_; }
  /// Those that have been visited.
  std::vector<Block> blocks() const;
  std::size_t depthOf(StateId id) const;
  /// The depth of the level that `deepen` visits next.
  std::size_t depth() const { return levels_.size() - 1; }
  std::size_t transitions() const { return transitions_; }
  std::vector<bool> fired() const;

 private:
  const ir::System& system_;
  ir::Limits limits_;
  Kernel kernel_;
  CodedStore store_;
  mutable std::vector<Expander> expanders_;
  std::vector<std::vector<Block>> levels_;
  /// Every id of a level is at least this, and less than the next level's.
  std::vector<std::size_t> firstIds_;
  std::atomic<std::size_t> transitions_ = 0;
};

}  // namespace podproof::search
