#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace podproof {

/// A shell command, with pipes to its standard input and output. Failures throw InputError.
class ChildProcess {
 public:
  ChildProcess(const std::string& command, std::chrono::duration<double> patience);
  /// Ends the command and all that it started.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Writes a line, and returns the one that comes back.
  std::string exchange(std::string_view line);
  /// Writes `input`, closes the pipe, and returns all output. The command must exit with 0.
  std::string filter(std::string_view input);

 private:
  using Deadline = std::chrono::steady_clock::time_point;

  Deadline deadline() const;
  /// Waits until it can write from `unsent` or read into `buffer_`. False at the end of the output.
  bool pump(std::string_view& unsent, Deadline until);
  /// Empty if it is still running a moment later.
  std::optional<int> waitForExit();
  std::string ending();

  std::chrono::duration<double> patience_;
  int process_ = -1;
  int toChild_ = -1;
  int fromChild_ = -1;
  bool closesInput_ = false;
  std::optional<int> status_;
  std::string buffer_;
};

}  // namespace podproof
