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
  virtual Way judge(const Attempt& attempt) = 0;
  /// Can replace `to`, which has reached `mark`, by a state with the same future.
  virtual void normalise(const Word* /*from*/, Word* /*to*/, std::size_t /*mark*/, Way /*way*/) {}
  /// Whether paying for a free step from this mark can make the guide accept it.
  virtual bool takesGuessesAt(std::size_t /*mark*/) const { return false; }
  /// No state had reached this mark before.
  virtual void reached(std::size_t /*mark*/) {}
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
  /// If set, a cost whose states get no further for long is given up, and then no higher cost than
  /// this is tried.
  std::optional<std::ptrdiff_t> hastyUpTo;
};

struct Guided {
  /// The furthest mark.
  std::size_t reached = 0;
  /// A run to it, and for each step the mark that stood before it.
  std::vector<std::uint32_t> steps;
  std::vector<std::uint32_t> standing;
  std::size_t states = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  /// A cost was given up, so a cheaper run can have been missed.
  bool cutShort = false;
};

/// Cheaper runs come first, and among those the ones that have got furthest.
Guided searchGuided(const Course& course, Guide& guide, const ir::Limits& limits);

}  // namespace podproof::search
