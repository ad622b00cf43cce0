// Stands in for a container runtime. Nothing runs: annotations say what each container does.
//
//   simulate/app: "500:1,200:0"
//
// The container `app` exits with 1 after 500 ms. If it is restarted, it exits with 0 after 200 ms,
// and so does every later run. With no annotation a plain init container succeeds at once, and any
// other runs until it is stopped. Probes succeed at once.
#pragma once

#include <chrono>
#include <optional>
#include <podproof/kube_client.hpp>
#include <string>
#include <vector>

class SimulatedPod {
 public:
  using Clock = std::chrono::steady_clock;

  /// Takes over the containers that the pod's status shows, as after a restart of the agent.
  explicit SimulatedPod(const podproof::WatchedPod& watched);

  /// Lets containers exit, and starts those that are due. Returns whether anything changed.
  bool advance();
  /// Nothing is left to run, apart from sidecars.
  bool isDone() const;
  /// Ends every container and the sandbox.
  void stop();

  const podproof::RuntimeStatus& status() const { return status_; }

 private:
  enum class Role : std::uint8_t { init, sidecar, app };

  struct Run {
    std::chrono::milliseconds length;
    int exitCode;
  };

  struct Process {
    podproof::Container spec;
    Role role;
    /// Empty: it never exits. Absent: its annotation is wrong.
    std::optional<std::vector<Run>> script;
    /// Of its last start or exit.
    Clock::time_point since;
  };

  static std::optional<std::vector<Run>> parseScript(const std::string& text);
  void add(const podproof::WatchedPod& watched, const podproof::Container& spec, Role role);
  void advance(Process& process);
  void start(Process& process, int restartCount);
  void end(Process& process, int exitCode);
  /// Null if it has never run.
  const podproof::ContainerInstance* newest(const Process& process) const;
  bool hasEndedForGood(const Process& process) const;
  bool letsOthersStart(const Process& process) const;

  std::string uid_;
  podproof::RestartPolicy policy_;
  /// In the order in which they start.
  std::vector<Process> processes_;
  podproof::RuntimeStatus status_;
};
