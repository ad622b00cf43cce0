// One pod's events, as the model's values.
#pragma once

#include <map>

#include "jobs/explain/edits.hpp"
#include "kube/event.hpp"
#include "model/state.hpp"

namespace podproof::explain {

/// Restart counts are kept within this by `History`.
constexpr int countLimit = 15;

/// What is compared of one container, beside the fields of its entry.
struct Identity {
  bool hasID = false;
  /// The ID differs from that of the last sighting.
  bool changed = false;
  /// Before 1.16, and for init containers before 1.28, there is no `started`.
  bool showsStarted = false;
  /// Subtracted from the model's restart counts once this is matched.
  int shift = 0;
  /// The real count is this much more than the entry's.
  int offset = 0;

  auto operator<=>(const Identity&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A version of the pod that differs from the one before in something that the model has.
struct Sighting {
  /// The first and the last of the events that show it.
  std::uint64_t event = 0;
  std::uint64_t lastEvent = 0;
  /// Versions before it may be missing.
  bool afterGap = false;
  /// Another actor has set DisruptionTarget, so the kubelet's does not show.
  bool foreignDisruption = false;
  /// Its observedGeneration is compared unless it is 0, and makes no sighting by itself.
  model::Api api;
  std::vector<Identity> containers;
  /// What no release can show, such as two exit codes for one run: the field, and why.
  std::optional<std::pair<std::string, std::string>> flaw;

  explicit Sighting(std::size_t size) : api(size), containers(size) {}
  /// Equal for sightings that the matcher cannot tell apart.
  std::string key() const;
};

class History {
 public:
  explicit History(const kube::Event& first);
  void add(const kube::Event& event);
  /// Those that changes of its spec need.
  const std::set<model::Fault>& edits() const { return edits_.faults; }

  std::string uid;
  std::string name;
  std::string namespaceName;
  model::PodShape shape;
  bool hasDeadline = false;
  bool hasFinalizer = false;
  bool evictedThroughApi = false;
  /// Its first generation does not rule out a change of the spec before the stream began.
  bool mayHideEdits = false;
  /// The fault that the kubelet's DisruptionTarget names in its message.
  std::optional<model::Fault> disruptedBy;
  /// Some event shows that an image could not be had, or a container could not be made.
  bool showsStartError = false;
  std::uint64_t events = 0;
  /// The first is the new pod, with event 0 if the stream starts later.
  std::vector<Sighting> sightings;

 private:
  /// What the last event had, beyond the model's values.
  struct Trail {
    std::vector<kube::RestartRule> rules;
    std::string containerID;
    int restarts = 0;
    int level = 0;
    bool inferred = false;
    /// The exit code of its latest runs.
    std::map<std::string, int> exits;
  };

  void addEphemeralContainers(const kube::Event& event);
  /// The last sighting, as it stands after its shift.
  Sighting settled() const;
  void addEdits(const kube::Event& event);
  void addContainer(std::size_t i, const kube::ContainerStatus& status, Sighting& sighting);
  void addCount(std::size_t i, int restarts, Sighting& sighting);

  std::vector<Trail> trails_;
  Edits edits_;
  bool removed_ = false;
};

}  // namespace podproof::explain
