// Searches for a run that passes a row of marks, with as few costly steps as can be. A guide says
// which steps reach the next mark, and which lead astray.
#pragma once

#include "engine/ir/limits.hpp"
#include "engine/search/kernel.hpp"

namespace podproof::search {

/// Some actions of a system. Rule i of the kernel is known to the guide as step `steps[i]`.
struct Moves {
  std::vector<std::uint32_t> steps;
  Kernel kernel;
};

/// One step between two packed states.
struct Attempt {
  const Word* from;
  const Word* to;
  std::uint32_t step;
  /// The mark that `from` has reached.
  std::size_t mark;
  /// The search pays for this step, whether or not it is a costly one.
  bool paid;
};

class Guide {
 public:
  enum class Way : std::uint8_t { astray, stays, advances };

  virtual ~Guide() = default;
  /// The attempts from one state, by the free steps or by the costly ones, are all in one batch.
  virtual void beginBatch() {}
  virtual Way judge(const Attempt& attempt) = 0;
  /// Can replace `to`, which has reached `mark`, by a state with the same future.
  virtual void normalise(const Word* /*from*/, Word* /*to*/, std::size_t /*mark*/, Way /*way*/) {}
  /// Whether paying for a free step from this mark can make the guide accept it.
  virtual bool takesGuessesAt(std::size_t /*mark*/) const { return false; }
  /// How many costly steps the next mark is known to need. They come on top of the spare ones.
  virtual int evidentCostAt(std::size_t /*mark*/) const { return 0; }
  /// A guess at how far the state is from the next mark. Only a narrow search asks.
  virtual std::int64_t distance(const Word* /*state*/, std::size_t /*mark*/) const { return 0; }
  /// No state had reached this mark before.
  virtual void reached(std::size_t /*mark*/) {}
};

/// Ways to end sooner, at the risk of missing a run. The default takes none.
struct Effort {
  /// A cost is given up once this many states have got no further.
  std::size_t patience = SIZE_MAX;
  /// If not 0, the search is narrow. Of the states with one cost, mark and distance, it goes on
  /// only from the novel ones, and about this many may bring the same news.
  std::size_t breadth = 0;
  std::ptrdiff_t mostCost = PTRDIFF_MAX;
};

struct Course {
  /// It stands at mark 0.
  std::vector<Word> initial;
  const Moves& free;
  const Moves& costly;
  std::size_t lastMark = 0;
  /// States that are this many marks behind the furthest are given up.
  std::size_t window = SIZE_MAX;
  /// How many more costly steps are tried than the furthest mark needed.
  int spare = 0;
  Effort effort;
};

struct Guided {
  /// The furthest mark.
  std::size_t reached = 0;
  /// A run to it, and for each step the mark that stood before it.
  std::vector<std::uint32_t> steps;
  std::vector<std::uint32_t> standing;
  std::size_t states = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  /// States were left out, so a cheaper run or one that gets further can have been missed.
  bool cutShort = false;
};

/// Cheaper runs come first, and among those the ones that have got furthest.
Guided searchGuided(const Course& course, Guide& guide, const ir::Limits& limits);

}  // namespace podproof::search
