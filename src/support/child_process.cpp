#include "support/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "support/error.hpp"

namespace podproof {
namespace {

constexpr std::size_t mostOutput = std::size_t{64} << 20U;

}  // namespace

ChildProcess::ChildProcess(const std::string& command, std::chrono::duration<double> patience)
    : patience_(patience) {
  // A write to a child that has died must be an error, not the end of this program.
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0) {
    throw InputError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  toChild_ = in[1];
  fromChild_ = out[0];
  fcntl(toChild_, F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::array<const char*, 4> arguments{"sh", "-c", command.c_str(), nullptr};
  const int error = posix_spawn(&process_, "/bin/sh", &actions, &attributes,
                                const_cast<char* const*>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(in[0]);
  close(out[1]);
  if (error != 0) throw InputError(fmt::format("cannot be started: {}", std::strerror(error)));
}

ChildProcess::~ChildProcess() {
  close(toChild_);
  close(fromChild_);
  waitForExit();
  // It has not been reaped, so the group's number is still its own.
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

ChildProcess::Deadline ChildProcess::deadline() const {
  return std::chrono::steady_clock::now() +
         std::chrono::duration_cast<Deadline::duration>(patience_);
}

bool ChildProcess::pump(std::string_view& unsent, Deadline until) {
  if (!unsent.empty()) {
    const ssize_t written = write(toChild_, unsent.data(), unsent.size());
    if (written >= 0) unsent.remove_prefix(static_cast<std::size_t>(written));
    // What it printed before it closed its input says more than the failed write.
    if (written < 0 && errno == EPIPE) unsent = {};
  }
  if (closesInput_ && unsent.empty() && toChild_ >= 0) close(std::exchange(toChild_, -1));
  std::array<pollfd, 2> pipes{
      {{fromChild_, POLLIN, 0}, {unsent.empty() ? -1 : toChild_, POLLOUT, 0}}};
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(until - std::chrono::steady_clock::now());
  if (left.count() <= 0 || poll(pipes.data(), pipes.size(), static_cast<int>(left.count())) == 0) {
    throw InputError(
        fmt::format("gave no answer within {:g} s; does it flush its output after each line?",
                    patience_.count()));
  }
  if (pipes[0].revents == 0) return true;
  std::array<char, 1U << 16U> chunk;
  const ssize_t count = read(fromChild_, chunk.data(), chunk.size());
  if (count > 0) buffer_.append(chunk.data(), static_cast<std::size_t>(count));
  if (buffer_.size() > mostOutput) throw InputError("printed more than 64 MiB in one answer");
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<int> ChildProcess::waitForExit() {
  for (int tries = 0; tries < 500 && !status_; ++tries) {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != 0) status_ = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
    if (!status_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status_;
}

std::string ChildProcess::ending() {
  const std::optional<int> status = waitForExit();
  if (!status) return "closed its output";
  if (*status < 0) return fmt::format("was killed by signal {}", -*status);
  return fmt::format("exited with status {}{}", *status,
                     *status == 127 ? " (command not found)" : "");
}

std::string ChildProcess::exchange(std::string_view line) {
  const std::string text = std::string(line) + "\n";
  std::string_view unsent = text;
  const Deadline until = deadline();
  std::size_t end = buffer_.find('\n');
  while (end == std::string::npos || !unsent.empty()) {
    const std::size_t searched = buffer_.size();
    if (!pump(unsent, until)) throw InputError(ending() + " before it answered");
    if (end == std::string::npos) end = buffer_.find('\n', searched);
  }
  std::string answer = buffer_.substr(0, end);
  buffer_.erase(0, end + 1);
  return answer;
}

std::string ChildProcess::filter(std::string_view input) {
  const Deadline until = deadline();
  closesInput_ = true;
  while (pump(input, until)) continue;
  if (waitForExit() != 0) throw InputError(ending());
  return std::move(buffer_);
}

}  // namespace podproof
