#include "kube/client/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace podproof::client {
namespace {

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& added) {
  std::vector<std::string> all;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string text = *entry;
    if (!added.contains(text.substr(0, text.find('=')))) all.push_back(text);
  }
  for (const auto& [name, value] : added) all.emplace_back(name).append("=").append(value);
  return all;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// It stays in this process's group, so that it can ask on the terminal.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (output_ >= 0) ::close(output_);
    if (process_ < 0 || ended()) return;
    kill(process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// Gives an errno, or 0.
  int start(Program program) {
    std::vector<std::string> environment = environmentWith(program.environment);
    const std::vector<char*> variables = pointersTo(environment);
    const std::vector<char*> arguments = pointersTo(program.command);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return errno;
    output_ = ends[0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!program.sharesInput) {
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    // libcurl's sockets stay open across exec.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
    // A program with threads often blocks or ignores signals, which a child would inherit.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t process = -1;
    const int error = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(),
                                   variables.data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    ::close(ends[1]);
    if (error == 0) process_ = process;
    return error;
  }

  /// If this process ignores SIGCHLD the status is lost, and counts as 0.
  bool ended() {
    if (process_ >= 0 && waitpid(process_, &status_, WNOHANG) != 0) process_ = -1;
    return process_ < 0;
  }

  /// Appends what it prints within a moment. False if there was nothing.
  bool read(std::string& output) {
    const int moment = output_ < 0 ? 1 : 50;
    pollfd watched{.fd = output_, .events = POLLIN};
    if (poll(&watched, 1, process_ < 0 ? 0 : moment) <= 0) return false;
    char buffer[4096];
    const ssize_t count = ::read(output_, buffer, sizeof buffer);
    if (count == 0) ::close(std::exchange(output_, -1));
    if (count > 0) output.append(buffer, static_cast<std::size_t>(count));
    return count > 0;
  }

  std::string problem() const {
    if (WIFSIGNALED(status_)) return "was ended by signal " + std::to_string(WTERMSIG(status_));
    return status_ == 0 ? "" : "exited with " + std::to_string(WEXITSTATUS(status_));
  }

 private:
  pid_t process_ = -1;
  int output_ = -1;
  int status_ = 0;
};

}  // namespace

ProgramResult runProgram(const Program& program, const Cancellation& cancellation) {
  constexpr std::size_t outputLimit = std::size_t{1} << 20;
  if (cancellation.requested()) return {.problem = "was cancelled"};
  const Steady::time_point start = Steady::now();
  Child child;
  if (const int error = child.start(program)) {
    return {.problem = "cannot be started: " + std::generic_category().message(error),
            .notFound = error == ENOENT};
  }
  std::string output;
  // Its exit counts, not the end of its output: a daemon that it leaves may keep the pipe open.
  for (bool ended = false; child.read(output) || !ended; ended = child.ended()) {
    if (output.size() > outputLimit) return {.problem = "printed more than 1 MiB"};
    if (cancellation.requested()) return {.problem = "was cancelled"};
    if (program.patience && Steady::now() - start > *program.patience) {
      return {.problem = "did not end within " + std::to_string(program.patience->count()) + " ms"};
    }
  }
  return {.output = std::move(output), .problem = child.problem()};
}

}  // namespace podproof::client
