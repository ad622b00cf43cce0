#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kube/client/cancellation.hpp"

namespace podproof::client {

struct Program {
  /// The file, then its arguments. A name without a slash is looked up in this process's PATH.
  std::vector<std::string> command;
  /// On top of that of this process.
  std::map<std::string, std::string> environment;
  /// Otherwise its standard input is empty. It always has this process's standard error.
  bool sharesInput = false;
  std::optional<std::chrono::milliseconds> patience;
};

struct ProgramResult {
  std::string output;
  /// Empty if it exited with 0. Otherwise a predicate, such as "exited with 1".
  std::string problem;
  bool notFound = false;
};

/// Runs it to its end, without a shell. It is killed on cancellation, or when patience runs out.
ProgramResult runProgram(const Program& program, const Cancellation& cancellation);

}  // namespace podproof::client
