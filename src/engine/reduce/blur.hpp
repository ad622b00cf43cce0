// An abstraction that only adds runs: an action stops asking a question, and goes either way.
//
// It becomes one action for each answer. In every state one of them has the true answers, and does
// just what the original does. So each run of the original is one of the result, and is fair there
// if it was, whichever questions are chosen. Variables that only those questions read then die.
#pragma once

#include "engine/reduce/partial.hpp"

namespace podproof::reduce {

struct Questions {
  /// Whether a value from one of these equals another value that is no constant.
  Variables compared;
  /// What one of these is.
  Variables guessed;
};

/// `questions` has an entry for each action. The ways of one action are joined.
ir::System blurring(ir::System system, const std::vector<Questions>& questions);

/// For each action of a blurred system, its index in the original.
std::vector<std::uint32_t> origins(const ir::System& system);

}  // namespace podproof::reduce
