// The half of StatusCore that takes a cached status to the API server: GET, PATCH, DELETE.
#include <stdexcept>

#include "podproof/status_core.hpp"
#include "status/compare.hpp"
#include "status/merge.hpp"

namespace podproof {
namespace {

using Verb = ApiRequest::Verb;

bool isDueForDeletion(const Pod& pod, bool podIsFinished) {
  if (!pod.metadata.deletionTimestamp || pod.metadata.isMirror) return false;
  return isTerminal(pod.status.phase) && podIsFinished;
}

bool hasDrifted(const Pod& pod, const PodStatus& cached) {
  PodStatus shown = pod.status;
  status::normalize(shown, pod.spec);
  return !status::sameForKubelet(shown, cached);
}

}  // namespace

std::optional<ApiRequest> StatusCore::wake(const std::string& uid,
                                           bool couldHaveRunningContainers) {
  return periodic(uid, nullptr, couldHaveRunningContainers);
}

std::optional<ApiRequest> StatusCore::periodic(const std::string& uid, const Pod* pod,
                                               bool couldHaveRunningContainers) {
  const auto found = cache_.find(uid);
  if (found == cache_.end() || sends_.contains(uid)) return {};
  Cached& cached = found->second;
  const bool unsent = cached.sentVersion < cached.version;
  const bool due = pod && isDueForDeletion(*pod, cached.podIsFinished);
  if (!unsent && !due) {
    if (!pod || !hasDrifted(*pod, cached.status)) return {};
    cached.sentVersion = 0;  // so that a repair that fails is tried again
  }
  // holdJudgedAtSnapshot: upstream asks at the merge, when the containers may have stopped and
  // the snapshot's terminal phase may be out of date.
  sends_[uid] = {.snapshot = cached, .couldHaveRunningContainers = couldHaveRunningContainers};
  return ApiRequest{.verb = Verb::get, .namespaceName = cached.namespaceName, .name = cached.name};
}

std::optional<ApiRequest> StatusCore::reply(const std::string& uid, ApiOutcome outcome,
                                            const Pod* returned, Time now) {
  const auto found = sends_.find(uid);
  if (found == sends_.end()) {
    throw std::logic_error("StatusCore::reply: no send is in flight for the pod '" + uid + "'");
  }
  Send& send = found->second;
  std::optional<ApiRequest> next;
  if (outcome == ApiOutcome::ok) {
    if (!returned && send.awaited != Verb::remove) {
      throw std::logic_error("StatusCore::reply: a successful GET or PATCH must return the pod");
    }
    switch (send.awaited) {
      case Verb::get: next = afterGet(uid, send, *returned, now); break;
      case Verb::patch: next = afterPatch(uid, send, *returned); break;
      case Verb::remove: cache_.erase(uid); break;
    }
  }
  if (next) {
    send.awaited = next->verb;
  } else {
    sends_.erase(found);
  }
  return next;
}

std::optional<ApiRequest> StatusCore::afterGet(const std::string& uid, const Send& send,
                                               const Pod& fetched, Time now) {
  const bool isItsMirror = send.snapshot.isStatic && fetched.metadata.isMirror;
  const bool recreated = fetched.metadata.uid != uid && !isItsMirror;
  if (recreated) {
    cache_.erase(uid);
    return {};
  }
  PodStatus merged =
      status::merge(fetched.status, send.snapshot.status, send.couldHaveRunningContainers, now);
  if (status::sameForApi(merged, fetched.status)) return afterPatch(uid, send, fetched);
  // patchCarriesVersion: the merge is right only for the object that it was made from.
  return ApiRequest{.verb = Verb::patch,
                    .namespaceName = send.snapshot.namespaceName,
                    .name = send.snapshot.name,
                    .uid = fetched.metadata.uid,
                    .resourceVersion = fetched.metadata.resourceVersion,
                    .fetched = fetched.status,
                    .merged = std::move(merged)};
}

std::optional<ApiRequest> StatusCore::afterPatch(const std::string& uid, const Send& send,
                                                 const Pod& written) {
  if (const auto cached = cache_.find(uid); cached != cache_.end()) {
    cached->second.sentVersion = send.snapshot.version;
  }
  if (!isDueForDeletion(written, send.snapshot.podIsFinished)) return {};
  return ApiRequest{.verb = Verb::remove,
                    .namespaceName = send.snapshot.namespaceName,
                    .name = send.snapshot.name,
                    .uid = uid};
}

}  // namespace podproof
