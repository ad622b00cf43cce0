#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "podproof/pod.hpp"
#include "podproof/runtime_status.hpp"

namespace podproof {

struct Eviction {
  std::string reason;
  std::string message;
  /// Whether to add the condition DisruptionTarget.
  bool disruptionTarget = false;
  /// A pod that has succeeded stays Succeeded, as in a graceful node shutdown.
  bool keepsSuccess = false;
  bool operator==(const Eviction&) const = default;
};

/// `status` with the phase Failed, Ready False and the eviction's reason and message.
PodStatus withEviction(PodStatus status, const Eviction& eviction);

struct ApiRequest {
  /// `remove` is DELETE with a grace period of 0.
  enum class Verb : std::uint8_t { get, patch, remove };
  Verb verb = Verb::get;
  std::string namespaceName;
  std::string name;
  /// A precondition of patch and remove.
  std::string uid;
  /// A precondition of patch.
  std::string resourceVersion;
  /// A patch is the difference from `fetched` to `merged`.
  PodStatus fetched;
  PodStatus merged;
  bool operator==(const ApiRequest&) const = default;
};

enum class ApiOutcome : std::uint8_t { ok, notFound, conflict, error };

/// A kubelet's status manager as a value: calls in, requests out. It has no threads, clock or
/// network, so its caller chooses every interleaving. Pods do not affect each other.
class StatusCore {
 public:
  /// The status that the runtime shows, given the cached one, else the pod's own.
  /// `podIsTerminal`: the containers have been stopped and none will be started again.
  PodStatus generate(const Pod& pod, const RuntimeStatus& runtime, bool podIsTerminal,
                     Time now) const;

  /// These four return whether they cached a new version, which then needs a `wake`.
  /// A status that revives a container that cannot restart is dropped whole.
  bool setStatus(const Pod& pod, PodStatus status, Time now);
  bool setReadiness(const Pod& pod, const std::string& containerID, bool ready, Time now);
  bool setStartup(const Pod& pod, const std::string& containerID, bool started, Time now);
  /// Caches the pod's last status and allows its deletion.
  bool terminate(const Pod& pod, Time now);

  /// Drops the statuses of all other pods. Sends in flight go on.
  void removeOrphans(const std::vector<std::string>& keep);

  /// Null if none is cached. Valid until the next call that is not const.
  const PodStatus* status(const std::string& uid) const;
  /// The pods that have a cached status, sorted.
  std::vector<std::string> uids() const;

  /// Starts a send, with a GET, if none is in flight and the cached version is unsent.
  std::optional<ApiRequest> wake(const std::string& uid, bool couldHaveRunningContainers);
  /// As `wake`, and also if the informer's pod is due for deletion or its status has drifted.
  /// `pod` is null if the informer has none; for a static pod it is the mirror pod.
  std::optional<ApiRequest> periodic(const std::string& uid, const Pod* pod,
                                     bool couldHaveRunningContainers);
  /// Answers the pod's last request, and returns its next one or nothing when the send is over.
  /// Throws std::logic_error, and changes nothing, if no send is in flight or if a successful
  /// GET or PATCH comes without the pod that the server returned.
  std::optional<ApiRequest> reply(const std::string& uid, ApiOutcome outcome, const Pod* returned,
                                  Time now);

 private:
  struct Cached {
    std::string namespaceName;
    std::string name;
    bool isStatic = false;
    PodStatus status;
    bool podIsFinished = false;
    std::uint64_t version = 0;
    std::uint64_t sentVersion = 0;  // 0: none
  };

  struct Send {
    Cached snapshot;
    bool couldHaveRunningContainers = false;  // as of the snapshot
    ApiRequest::Verb awaited = ApiRequest::Verb::get;
  };

  const PodStatus& previousStatus(const Pod& pod) const;
  bool store(const Pod& pod, PodStatus next, bool forced, bool podIsFinished, Time now);
  std::optional<ApiRequest> afterGet(const std::string& uid, const Send& send, const Pod& fetched,
                                     Time now);
  std::optional<ApiRequest> afterPatch(const std::string& uid, const Send& send,
                                       const Pod& written);

  std::map<std::string, Cached> cache_;
  std::map<std::string, Send> sends_;
  /// One counter for all pods, so that a send never vouches for a status cached after a drop.
  std::uint64_t lastVersion_ = 0;
};

}  // namespace podproof
