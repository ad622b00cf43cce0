#pragma once

#include "cli/command.hpp"

namespace podproof::cli {

/// Throws InputError if a file that the command is to write is one of its inputs, is another of its
/// outputs, or holds what podproof reads: a forgotten value turns the next input into an output.
void protectInputs(const Command& command, const Arguments& arguments);

}  // namespace podproof::cli
