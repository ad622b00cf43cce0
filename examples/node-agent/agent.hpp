// Joins the three parts of a node: the watch, the runtime and the status manager.
#pragma once

#include <map>
#include <mutex>
#include <podproof/kube_client.hpp>
#include <podproof/status_manager.hpp>

#include "simulated_pod.hpp"

class Agent final : public podproof::PodListener, private podproof::NodeView {
 public:
  explicit Agent(podproof::ApiClient& api);

  void changed(const podproof::WatchedPod& watched) override;
  void removed(const std::string& uid) override;

  /// Moves every pod on, and hands its status to the manager.
  void sync();
  /// Ends the manager's writer, and tries once more to send what is left.
  void flush();

 private:
  struct Worker {
    /// As the watch showed it last.
    podproof::Pod pod;
    SimulatedPod runtime;
    bool podChanged = true;
    bool stopped = false;
  };

  std::optional<podproof::Pod> pod(const std::string& uid) override;
  bool couldHaveRunningContainers(const std::string& uid) override;
  void sync(Worker& worker);
  void finish(Worker& worker);

  std::mutex mutex_;
  /// By UID: a name can come back as another pod.
  std::map<std::string, Worker> workers_;
  bool podWasRemoved_ = false;
  /// Last, so that its writer has ended before the members that it reads.
  podproof::StatusManager manager_;
};
