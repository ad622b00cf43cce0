// What passes between `podproof difftest` and a status manager. See docs/protocol.md.
#pragma once

#include <array>
#include "podproof/status_core.hpp"

namespace podproof::protocol {

constexpr int currentVersion = 1;
/// What an implementation is asked for only if it says that it has it.
constexpr std::array<std::string_view, 5> optionalFeatures{
    "ephemeralContainers", "restartAllContainers", "resize", "observedGeneration", "manyProcesses"};

/// What the rest of the kubelet says of the pod at the time of a call.
struct Node {
  bool couldHaveRunningContainers = false;
  bool resourcesReclaimed = false;
  bool operator==(const Node&) const = default;
};

struct Call {
  enum class Kind : std::uint8_t {
    reset,
    sync,
    set,
    readiness,
    startup,
    terminate,
    removeOrphans,
    wake,
    periodic,
    reply,
  };
  Kind kind = Kind::reset;
  Time now{};

  // Each of these counts only for the calls that are named beside it.
  int version = currentVersion;         // reset
  std::string kubelet = "reference";    // reset
  std::vector<std::string> features;    // reset: which of these does it have?
  std::optional<Pod> pod;               // sync to terminate; optional for periodic and reply
  RuntimeStatus runtime;                // sync
  bool podIsTerminal = false;           // sync
  std::optional<Eviction> eviction;     // sync
  PodStatus status;                     // set
  std::string containerID;              // readiness, startup
  bool value = false;                   // readiness, startup
  std::vector<std::string> keep;        // removeOrphans
  std::string uid;                      // wake, periodic, reply
  Node node;                            // wake, periodic, reply
  ApiOutcome outcome = ApiOutcome::ok;  // reply
  bool operator==(const Call&) const = default;
};

/// Unlike ApiRequest, it can describe what older releases send.
struct Request {
  using Verb = ApiRequest::Verb;
  Verb verb = Verb::get;
  std::string namespaceName;
  std::string name;
  std::optional<std::string> uid;              // patch, remove
  std::optional<std::string> resourceVersion;  // patch
  PodStatus status;                            // patch: the whole merged status
  std::int64_t gracePeriodSeconds = 0;         // remove
  bool operator==(const Request&) const = default;
};

struct Response {
  /// Only in the response to reset.
  std::optional<int> version;
  /// Every cached status, by UID.
  std::map<std::string, PodStatus> statuses;
  std::optional<Request> request;
  /// Those that a reset asked about, and the implementation has.
  std::vector<std::string> features;
  /// Only in the response to reset: the calls that it has, if not all.
  std::optional<std::vector<Call::Kind>> calls;
  /// The same: it sends for one pod at a time.
  bool oneWriter = false;
  bool operator==(const Response&) const = default;
};

}  // namespace podproof::protocol
