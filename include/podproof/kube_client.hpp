// A client for a real Kubernetes API server. Link podproof::client.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "podproof/status_manager.hpp"

namespace podproof {

/// The message names the file, the line and the field at fault. It never holds a credential.
class KubeconfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct KubeOptions {
  /// If empty, the files that KUBECONFIG lists, or else ~/.kube/config, or else the service account
  /// of the pod that this runs in.
  std::string kubeconfig;
  /// If empty, the current context.
  std::string context;
  /// For one attempt, from connecting to the last byte.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// How often `send` tries a request that fails for a reason that may pass.
  int attempts = 3;
  /// The pause after a failure. It doubles with each further one, up to `maxBackoff`.
  std::chrono::milliseconds firstBackoff = std::chrono::milliseconds(200);
  std::chrono::milliseconds maxBackoff = std::chrono::seconds(5);
  /// Gets a line for each failure, on the thread that met it.
  std::function<void(const std::string&)> log;
  /// The most requests a second, for all calls together. Zero is no limit.
  double requestsPerSecond = 0;
  /// How many requests may go at once after a quiet time, if there is a limit.
  int burst = 10;
};

struct WatchedPod {
  Pod pod;
  std::map<std::string, std::string> annotations;
  /// The whole object, for what `Pod` lacks.
  std::string json;
};

class PodListener {
 public:
  virtual ~PodListener() = default;
  /// A new pod, or a newer version of one. Versions can be skipped.
  virtual void changed(const WatchedPod& watched) = 0;
  /// Comes before any other pod of the same name.
  virtual void removed(const std::string& uid) = 0;
  /// A whole list has been delivered: a pod that was not announced does not exist.
  virtual void listed() {}
};

/// Every method may be called from any thread. All calls must have returned before its end.
class KubeClient final : public ApiClient {
 public:
  /// Reads the kubeconfig, but does not connect or run a credential plugin. Throws
  /// KubeconfigError, or std::invalid_argument for an option that is out of range.
  explicit KubeClient(KubeOptions options = {});
  ~KubeClient() override;
  KubeClient(const KubeClient&) = delete;
  KubeClient& operator=(const KubeClient&) = delete;

  /// Throws std::invalid_argument if the request lacks a name or a precondition.
  ApiReply send(const ApiRequest& request) override;

  /// Follows the pods of a node through every failure, on the calling thread, until `cancel`.
  /// An exception from the listener ends it too, and is passed on.
  void watchPods(const std::string& nodeName, PodListener& listener);

  /// Ends all calls within about a second, and all later ones at once. `send` gives `error`.
  void cancel();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace podproof
