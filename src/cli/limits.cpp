#include "cli/limits.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using Clock = ir::Limits::Clock;

std::atomic<bool> interrupted = false;

void catchInterrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

std::vector<Option> limitOptions(const std::vector<Option>& others) {
  std::vector<Option> options = {
      {"--threads", "N", "Threads to search with (default: all cores)"},
      {"--time", "S", "Stop after this many seconds, and report what was established"},
      {"--memory", "MB", "Likewise at this much memory (default: half of the machine's)"}};
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

Option junitOption() { return {"--junit", "FILE", "Also write the results as JUnit XML"}; }

Clock::time_point secondsFromNow(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

ir::Limits limitsFrom(const Arguments& arguments) {
  ir::Limits limits;
  limits.threads = static_cast<unsigned>(arguments.integer("--threads", 1, 256).value_or(0));
  limits.memory = static_cast<std::size_t>(arguments.integer("--memory", 1, 1 << 24).value_or(0))
                  << 20U;
  if (const auto seconds = arguments.number("--time", 0.001, 1e7))
    limits.deadline = secondsFromNow(*seconds);
  if (arguments.has("--junit")) checkWritable(arguments.text("--junit"));
  limits.interrupted = &interrupted;
  catchInterrupts();
  return limits;
}

Progress::Progress(ir::Limits limits, const std::string& label) : limits_(std::move(limits)) {
  relabel(label);
  if (isatty(STDERR_FILENO) == 0) return;
  limits_.progress = [this](std::size_t depth, std::size_t count) {
    const Clock::time_point now = Clock::now();
    if (now - shown_ < std::chrono::milliseconds(200)) return;
    shown_ = now;
    std::vector<std::string> parts{
        fmt::format("{:.0f} s", std::chrono::duration<double>(now - started_).count())};
    if (depth > 0) parts.push_back(fmt::format("depth {}", depth));
    if (count > 0) parts.push_back(counted(count, depth > 0 ? "state" : "call"));
    std::fputs(fmt::format("\r\x1b[K{}: {}", label_, join(parts, ", ")).c_str(), stderr);
  };
}

void Progress::relabel(const std::string& label) { label_ = printable(label.substr(0, 30)); }

Progress::~Progress() {
  if (shown_ != started_) std::fputs("\r\x1b[K", stderr);
}

void say(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Exit worse(Exit a, Exit b) { return a == Exit::violated || b == Exit::fine ? a : b; }

}  // namespace podproof::cli
