// status/status_manager.go: the state for one pod, and the calls that change it. Nothing else does,
// and a call reads only its arguments, so the same calls can be made to an implementation.
#pragma once

#include "model/api/status.hpp"

namespace podproof::model {

PODPROOF_ENUM(Request, none, get, patch, remove)
/// `otherUid`: success, but the pod with this name is another one.
PODPROOF_ENUM(Reply, ok, otherUid, notFound, conflict, error)

/// How far one version is counted ahead of another.
constexpr int versionLimit = 3;

struct StatusCache {
  Bool present;
  Bool finished;
  /// How far its version is ahead of the one that was sent.
  Count unsent;
  /// Where `keepsSentVersion`: its version, the one last sent, and by how many that one is ahead
  /// since the status was dropped.
  Count version;
  Count sent;
  Count overtaken;
  Status status;
  PODPROOF_FIELDS(present, finished, unsent, version, sent, overtaken, status)

  explicit StatusCache(std::size_t size) : status(size) {}
};

/// The send in flight.
struct Writer {
  Sym<Request> awaiting;
  Bool finished;
  /// How far the cached version is ahead of this one.
  Count behind;
  Count version;
  /// Whether containers could run when the snapshot was taken.
  Bool couldRun;
  /// A patch holds only what differs from the fetched pod. These fields have other writers.
  Bool patchesPhase;
  Bool patchesReady;
  /// The snapshot; while a patch is awaited, the merged status.
  Status status;
  PODPROOF_FIELDS(awaiting, finished, behind, version, couldRun, patchesPhase, patchesReady, status)

  explicit Writer(std::size_t size) : status(size) {}
};

struct Manager {
  StatusCache cache;
  Writer writer;
  PODPROOF_FIELDS(cache, writer)

  explicit Manager(std::size_t size) : cache(size), writer(size) {}
};

PODPROOF_ENUM(CallKind, sync, fail, readiness, startup, terminate, removeOrphans, wake, periodic,
              reply, restart, sandboxReady)

/// Arguments that a kind of call does not take are 0.
struct Call {
  Sym<CallKind> kind;
  Bool hasPod;
  PodCopy pod;
  // sync: generate a status, override it for an eviction, and cache it.
  Runtime runtime;
  std::vector<ContainerView> views;
  Bool stopped;
  Bool pastDeadline;
  ResizeConditions resize;
  /// Also for fail, which caches a status with nothing but the phase Failed and this reason.
  Sym<Reason> reason;
  Bool disruptionTarget;
  // readiness and startup
  Count container;
  Count instance;
  Bool value;
  // wake, periodic and reply
  Sym<Reply> reply;
  Bool couldRun;
  Bool reclaimed;
  PODPROOF_FIELDS(kind, hasPod, pod, runtime, views, stopped, pastDeadline, resize, reason,
                  disruptionTarget, container, instance, value, reply, couldRun, reclaimed)

  Call(CallKind what, std::size_t size) : kind(what), pod(size), runtime(size), views(size) {}
  Call(CallKind what, const PodCopy& copy) : Call(what, copy.status.containers.size()) {
    hasPod = true;
    pod = copy;
  }
};

/// Makes a call, whose kind is a constant. Returns the status that a sync generated, or else the
/// cached one.
Status applyCall(const Config& m, Manager& manager, const Call& call);

/// Only a mirror pod outlives a status that is dropped, so only there does that version show.
inline bool keepsSentVersion(const Config& m) {
  return m.pod.isStatic && m.has(Switch::sentVersionKept) &&
         !m.has(Switch::statusKeptUntilFinished);
}

/// The writer's half of `applyCall`.
void applyWriterCall(const Config& m, Manager& manager, const Call& call);

/// checkContainerStateTransition allows this entry to be followed only by a terminated one.
Bool mustStayTerminated(const Config& m, std::size_t container, const ContainerStatus& entry,
                        bool sidecarsMay = true);
/// As what follows a terminated entry.
inline Bool isRevived(const ContainerStatus& entry) {
  return !entry.state.in(Shown::terminated, Shown::absent);
}
/// That check fails: `after` revives a container that must stay terminated.
Bool revivesContainer(const Config& m, const Status& before, const Status& after);
/// Terminated, and by its own policy and rules for good.
Bool isFinal(const Config& m, std::size_t container, const ContainerStatus& entry);
/// isPodStatusByKubeletEqual: the test for "nothing changed".
Bool isPodStatusByKubeletEqual(const Status& a, const Status& b);
PodCopy copyOf(const Config& m, const Status& status, const Bool& deleted);

}  // namespace podproof::model
