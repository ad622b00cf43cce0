#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "podproof/status_core.hpp"

namespace podproof {

struct ApiReply {
  ApiOutcome outcome = ApiOutcome::error;
  /// What a successful GET or PATCH returned.
  std::optional<Pod> pod;
};

class ApiClient {
 public:
  virtual ~ApiClient() = default;
  /// Blocks until the server answers. Called for one request at a time. An exception counts as
  /// the outcome `error`.
  virtual ApiReply send(const ApiRequest& request) = 0;
};

/// Called from several threads, never under the lock of the status cache. It must not throw.
class NodeView {
 public:
  virtual ~NodeView() = default;
  /// The informer's copy. For a static pod, its mirror pod if there is one.
  virtual std::optional<Pod> pod(const std::string& uid) = 0;
  /// Turns false only after the status with the containers' exits has been set.
  virtual bool couldHaveRunningContainers(const std::string& uid) = 0;
};

/// A StatusCore behind a lock, with a writer. Every method may be called from any thread.
class StatusManager {
 public:
  /// Has the same contract as NodeView.
  using Clock = std::function<Time()>;
  static Time systemTime();

  /// `api` and `node` must outlive the manager.
  StatusManager(ApiClient& api, NodeView& node, Clock clock = systemTime);
  ~StatusManager();
  StatusManager(const StatusManager&) = delete;
  StatusManager& operator=(const StatusManager&) = delete;

  /// As in StatusCore. None of them waits for the API server.
  PodStatus generate(const Pod& pod, const RuntimeStatus& runtime, bool podIsTerminal) const;
  bool setStatus(const Pod& pod, PodStatus status);
  bool setReadiness(const std::string& uid, const std::string& containerID, bool ready);
  bool setStartup(const std::string& uid, const std::string& containerID, bool started);
  bool terminate(const Pod& pod);
  void removeOrphans(const std::vector<std::string>& keep);
  std::optional<PodStatus> status(const std::string& uid) const;

  // The ApiClient, NodeView and Clock must not call the four methods below.

  /// Starts the writer thread, unless it runs: `sendChanges` after every change, and
  /// `reconcile` once per `period`. Throws std::invalid_argument unless `period` is positive.
  void start(std::chrono::milliseconds period = std::chrono::seconds(10));
  /// Waits for the send in progress. What is unsent stays cached, for a later `start`.
  void stop();

  /// Tries once to send each unsent status, on the calling thread.
  void sendChanges();
  /// As `sendChanges`; it also repairs drift and deletes pods that are due.
  void reconcile();

 private:
  class Shell;
  std::unique_ptr<Shell> shell_;
};

}  // namespace podproof
