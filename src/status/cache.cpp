// The half of StatusCore that updates the cache.
#include <algorithm>

#include "podproof/status_core.hpp"
#include "status/compare.hpp"
#include "status/conditions.hpp"
#include "status/terminate.hpp"
#include "status/transition.hpp"

namespace podproof {
namespace {

ContainerStatus* findInstance(PodStatus& status, const std::string& containerID) {
  if (containerID.empty()) return nullptr;  // it would match a container that never ran
  for (auto* entries : {&status.containerStatuses, &status.initContainerStatuses}) {
    const auto found = std::ranges::find(*entries, containerID, &ContainerStatus::containerID);
    if (found != entries->end()) return &*found;
  }
  return nullptr;
}

void stampTimes(PodStatus& next, const PodStatus& old, Time now) {
  for (Condition& stamped : next.conditions) {
    if (status::isOwnedByKubelet(stamped) || stamped.type == status::condition::disruptionTarget) {
      status::stampTransition(stamped, old, now);
    }
  }
  if (old.startTime) next.startTime = old.startTime;
  if (!next.startTime) next.startTime = now;
}

}  // namespace

bool StatusCore::setStatus(const Pod& pod, PodStatus status, Time now) {
  // A deleted pod must get to the delete gate even if its status stays the same.
  const bool forced = pod.metadata.deletionTimestamp.has_value();
  status.observedGeneration =
      std::max(pod.metadata.generation, previousStatus(pod).observedGeneration);
  return store(pod, std::move(status), forced, /*podIsFinished=*/false, now);
}

bool StatusCore::setReadiness(const Pod& pod, const std::string& containerID, bool ready,
                              Time now) {
  if (!cache_.contains(pod.metadata.uid)) return false;
  PodStatus next = previousStatus(pod);
  ContainerStatus* entry = findInstance(next, containerID);
  if (!entry || entry->ready == ready) return false;
  entry->ready = ready;
  status::putReadiness(next, pod.spec);
  return store(pod, std::move(next), /*forced=*/false, /*podIsFinished=*/false, now);
}

bool StatusCore::setStartup(const Pod& pod, const std::string& containerID, bool started,
                            Time now) {
  if (!cache_.contains(pod.metadata.uid)) return false;
  PodStatus next = previousStatus(pod);
  ContainerStatus* entry = findInstance(next, containerID);
  if (!entry || entry->started == started) return false;
  entry->started = started;
  return store(pod, std::move(next), /*forced=*/false, /*podIsFinished=*/false, now);
}

bool StatusCore::terminate(const Pod& pod, Time now) {
  PodStatus last = status::finalStatus(pod, previousStatus(pod));
  return store(pod, std::move(last), /*forced=*/true, /*podIsFinished=*/true, now);
}

void StatusCore::removeOrphans(const std::vector<std::string>& keep) {
  std::erase_if(cache_,
                [&](const auto& pod) { return std::ranges::find(keep, pod.first) == keep.end(); });
}

const PodStatus* StatusCore::status(const std::string& uid) const {
  const auto found = cache_.find(uid);
  return found == cache_.end() ? nullptr : &found->second.status;
}

std::vector<std::string> StatusCore::uids() const {
  std::vector<std::string> all;
  all.reserve(cache_.size());
  for (const auto& [uid, cached] : cache_) all.push_back(uid);
  return all;
}

const PodStatus& StatusCore::previousStatus(const Pod& pod) const {
  const PodStatus* cached = status(pod.metadata.uid);
  return cached ? *cached : pod.status;
}

bool StatusCore::store(const Pod& pod, PodStatus next, bool forced, bool podIsFinished, Time now) {
  const PodStatus& old = previousStatus(pod);
  if (status::revivesContainer(pod.spec, old, next)) return false;
  stampTimes(next, old, now);
  status::normalize(next, pod.spec);
  const bool unchanged = cache_.contains(pod.metadata.uid) && status::sameForKubelet(old, next);
  if (unchanged && !forced) return false;

  Cached& cached = cache_[pod.metadata.uid];
  // A static pod can come back under the same UID.
  const bool staysFinished = cached.podIsFinished && !pod.metadata.isStatic;
  cached.namespaceName = pod.metadata.namespaceName;
  cached.name = pod.metadata.name;
  cached.isStatic = pod.metadata.isStatic;
  cached.status = std::move(next);
  cached.podIsFinished = podIsFinished || staysFinished;
  cached.version = ++lastVersion_;
  return true;
}

}  // namespace podproof
