// The options and the terminal handling that long searches share.
#pragma once

#include "cli/command.hpp"
#include "engine/ir/limits.hpp"

namespace podproof::cli {

/// --threads, --time, --memory, followed by `others`.
std::vector<Option> limitOptions(const std::vector<Option>& others);
Option junitOption();

/// From now on, a first Ctrl-C stops the search and a second ends the program.
ir::Limits limitsFrom(const Arguments& arguments);
ir::Limits::Clock::time_point secondsFromNow(double seconds);

/// Shows a search's progress on standard error while it lives, if that is a terminal.
class Progress {
 public:
  Progress(ir::Limits limits, const std::string& label);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  const ir::Limits& limits() const { return limits_; }
  void relabel(const std::string& label);

 private:
  std::string label_;
  ir::Limits limits_;
  ir::Limits::Clock::time_point started_ = ir::Limits::Clock::now();
  ir::Limits::Clock::time_point shown_ = started_;
};

/// Prints at once, so that results appear as they are found.
void say(const std::string& text);

/// A violation outranks an open question.
Exit worse(Exit a, Exit b);

}  // namespace podproof::cli
