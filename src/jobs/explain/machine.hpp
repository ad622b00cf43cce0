#pragma once

#include <array>
#include <memory>

#include "engine/search/guided.hpp"
#include "jobs/check/passes.hpp"
#include "jobs/explain/history.hpp"
#include "results/explain.hpp"

namespace podproof::explain {

using search::Moves;
using search::Word;

/// A sighting as a test on packed states.
struct Pattern {
  std::vector<Word> mask;
  std::vector<Word> value;
  /// The first variable whose value no step of this model gives; empty if there is none.
  std::optional<std::size_t> impossible;

  /// How many bits differ.
  unsigned distanceOf(const Word* row) const;
  bool matches(const Word* row) const {
    Word difference = 0;
    for (std::size_t i = 0; i < mask.size(); ++i) difference |= (row[i] ^ value[i]) & mask[i];
    return difference == 0 && !impossible;
  }
};

/// The model of one kind of pod, compiled for matching against streams. Threads can share it.
class Machine {
 public:
  Machine(const std::shared_ptr<const model::Model>& model, check::Recipe recipe);

  const std::shared_ptr<const model::Model>& model() const { return model_; }
  const reduce::Reductions& reductions() const { return reductions_; }
  bool uses(reduce::Reduction reduction) const { return reductions_.contains(reduction); }
  const Moves& ordinary() const { return ordinary_; }
  /// Those that the stream itself shows, such as a graceful delete, are not among them.
  const Moves& faults() const { return faults_; }
  std::size_t words() const { return layout_.words(); }
  std::vector<Word> initial() const { return layout_.pack(system_.initial()); }

  Pattern patternOf(const Sighting& sighting) const;
  /// The pattern without what clients and controllers can change: the kubelet's part.
  Pattern kubeletsPart(Pattern pattern) const;
  /// The bits of the API object that a watcher sees.
  const std::vector<Word>& visible() const { return visible_; }

  int read(const Word* row, std::size_t variable) const;
  /// The variables of a container, by their index in the whole model.
  struct Counters {
    std::size_t instance;
    std::size_t cached;
    std::size_t recorded;
    std::size_t recordedState;
    std::size_t recordedExit;
    /// Every copy of its restart count.
    std::vector<std::size_t> all;
    /// Every copy of its ID; the first is the newest.
    std::vector<std::size_t> ids;
  };
  const Counters& counters(std::size_t container) const { return counters_[container]; }
  void shiftCounts(Word* row, std::size_t container, int shift) const;
  /// Steps only compare IDs, make the next one, and go back by one. So what matters of each is its
  /// order, and whether it follows another directly; this keeps just that.
  void renameIds(const Word* parent, Word* row) const;
  model::Life lifeIn(const Word* row) const;
  bool isSending(const Word* row) const;
  model::Phase phaseShownIn(const Word* row) const;
  /// True of the states in which a write of the snapshot would show the sighting's containers.
  Pattern snapshotOf(const Sighting& sighting) const;
  /// What the runtime, the worker's view of it and the cached status are likely to hold before the
  /// sighting is written.
  std::array<Pattern, 3> waypointsOf(const Sighting& sighting) const;
  bool takesSnapshot(std::uint32_t step) const { return takesSnapshot_[step]; }
  /// For a step of one container that the worker does not wait for.
  std::optional<std::size_t> containerThatCanWait(std::uint32_t step) const {
    return canWait_[step];
  }

  model::Api apiOf(const Word* row) const;
  /// For the variable that makes a pattern impossible.
  Difference neverShown(const Sighting& sighting, std::size_t variable) const;
  std::vector<Difference> differences(const Sighting& sighting, const model::Api& api) const;

 private:
  Machine(check::Reduced reduced, const std::shared_ptr<const model::Model>& model);
  std::size_t variableOf(const ir::Term& term) const;
  /// The variables that the sighting decides, with the values that they have in `shown`.
  std::vector<std::pair<std::size_t, ir::Value>> compared(const Sighting& sighting,
                                                          const model::Api& shown) const;
  Pattern cacheOf(const Sighting& sighting) const;
  Pattern recordsOf(const Sighting& sighting, const model::Runtime& runtime) const;
  Moves movesOf(bool faulty) const;
  void require(Pattern& pattern, std::size_t variable, ir::Value value) const;

  std::shared_ptr<const model::Model> model_;
  reduce::Reductions reductions_;
  ir::System system_;
  search::Layout layout_;
  /// For each variable of the whole model, its place in `system_`, if it has one.
  std::vector<std::optional<std::size_t>> places_;
  Moves ordinary_;
  Moves faults_;
  std::vector<Word> visible_;
  /// The bits of all IDs.
  Pattern ids_;
  std::vector<Counters> counters_;
  std::vector<bool> takesSnapshot_;
  std::vector<std::optional<std::size_t>> canWait_;
};

}  // namespace podproof::explain
