// A pod's status, the runtime's records that it is made from, and a copy of the pod.
#pragma once

#include "model/config.hpp"

namespace podproof::model {

using ir::allOf;
using ir::anyOf;
using ir::Bool;
using ir::Count;
using ir::pick;
using ir::Sym;
using ir::when;

PODPROOF_ENUM(Phase, Pending, Running, Succeeded, Failed, Unknown)
PODPROOF_ENUM(Reason, none, Evicted, Preempting, DeadlineExceeded, Rejected, Terminated)
PODPROOF_ENUM(Condition, absent, False, True)

/// The reason that Ready and ContainersReady give when they are False.
PODPROOF_ENUM(Unready, ordinary, PodCompleted, PodFailed)

/// A container's state in a status. `creating`, `created` and `blocked` are all waiting: with the
/// default reason, with none, and with a start error such as CrashLoopBackOff. So is `restarting`,
/// with RestartingAllContainers.
PODPROOF_ENUM(Shown, absent, creating, running, terminated, blocked, created, restarting)

/// The reasons of PodResizePending and of PodResizeInProgress, whose `ongoing` has none.
PODPROOF_ENUM(ResizePending, none, Deferred, Infeasible)
PODPROOF_ENUM(ResizeProgress, none, ongoing, Error)

struct ResizeConditions {
  Sym<ResizePending> pending;
  Sym<ResizeProgress> progress;
  PODPROOF_FIELDS(pending, progress)
};

struct ContainerStatus {
  Sym<Shown> state;
  Sym<Exit> exit;
  Sym<Exit> last;
  Count restarts;
  /// The container ID, or 0.
  Count instance;
  Bool ready;
  Bool started;
  PODPROOF_FIELDS(state, exit, last, restarts, instance, ready, started)

  Bool running() const { return state == Shown::running; }
  Bool terminated() const { return state == Shown::terminated; }
  Bool waiting() const {
    return state.in(Shown::creating, Shown::created, Shown::blocked, Shown::restarting);
  }
  /// Waiting, with no sign of an earlier run.
  Bool fresh() const { return waiting() && last == Exit::none; }
  Bool stopped() const { return terminated() || (waiting() && last != Exit::none); }
  /// How a stopped container ended.
  Sym<Exit> code() const { return pick(terminated(), exit, last); }
};

struct Status {
  Sym<Phase> phase;
  Sym<Reason> reason;
  Bool hasStartTime;
  Sym<Condition> sandboxReady;
  Sym<Condition> initialized;
  Sym<Condition> containersReady;
  Sym<Condition> ready;
  Sym<Unready> unready;
  Bool disruptionTarget;
  /// The readiness gate's condition, which is not the kubelet's.
  Bool gate;
  Sym<Condition> allRestarting;
  ResizeConditions resize;
  /// 0 if there is none.
  Count observedGeneration;
  std::vector<ContainerStatus> containers;
  PODPROOF_FIELDS(phase, reason, hasStartTime, sandboxReady, initialized, containersReady, ready,
                  unready, disruptionTarget, gate, allRestarting, resize, observedGeneration,
                  containers)

  explicit Status(std::size_t size) : containers(size) {}
  Bool terminal() const { return phase.in(Phase::Succeeded, Phase::Failed); }
  Bool isReady() const { return ready == Condition::True; }
};

inline Bool isZero(const Sym<Exit>& exit) { return exit.in(Exit::success, Exit::invented); }
inline Sym<Condition> condition(const Bool& holds) {
  return pick(holds, Condition::True, Condition::False);
}

inline Sym<Unready> unreadyIn(const Sym<Phase>& terminalPhase) {
  return pick(terminalPhase == Phase::Succeeded, Unready::PodCompleted, Unready::PodFailed);
}

PODPROOF_ENUM(Recorded, none, running, exited, created, unknown)

/// What the runtime knows of a container's newest instance.
struct Record {
  Sym<Recorded> state;
  Sym<Exit> exit;
  /// How the instance before it ended, while that one has a record.
  Sym<Exit> previous;
  Count restarts;
  Count instance;
  Bool inSandbox;
  /// It started well before the kubelet did.
  Bool predatesKubelet;
  /// An earlier record is of an instance that never ran. Kept only where a status shows it.
  Bool followsUnstarted;
  Count image;
  PODPROOF_FIELDS(state, exit, previous, restarts, instance, inSandbox, predatesKubelet,
                  followsUnstarted, image)

  Bool exists() const { return state != Recorded::none; }
  Bool running() const { return state == Recorded::running; }
  Bool exited() const { return state == Recorded::exited; }
};

struct Runtime {
  Bool sandboxReady;
  std::vector<Record> containers;
  PODPROOF_FIELDS(sandboxReady, containers)

  explicit Runtime(std::size_t size) : containers(size) {}
  Bool anyRunning() const {
    return anyOf(containers, [](auto& r) { return r.running(); });
  }
  Bool anyRecord() const {
    return anyOf(containers, [](auto& r) { return r.exists(); });
  }
};

/// How many images, and how many sizes, a container takes turns with.
constexpr int specVariants = 3;
/// Generations stop here.
constexpr int generationLimit = 15;

/// What a client can change of a container.
struct ContainerSpec {
  Count image;
  Count size;
  /// For an ephemeral container: the spec has it.
  Bool added;
  /// Under `byResource`: the last resize was of the resource for which it restarts.
  Bool sizeNeedsRestart;
  PODPROOF_FIELDS(image, size, added, sizeNeedsRestart)
};

struct Spec {
  /// 0 where it is not tracked.
  Count generation;
  std::vector<ContainerSpec> containers;
  PODPROOF_FIELDS(generation, containers)

  explicit Spec(std::size_t size) : containers(size) {}
};

/// The pod as it was in the API at some time. The kubelet mostly reads a few facts about its
/// status; they are kept apart, so that a search can leave out the rest.
struct PodCopy {
  Bool deleted;
  /// Pending, unless the phase is terminal.
  Sym<Phase> terminalPhase;
  Sym<Reason> reason;
  Bool initialized;
  Bool ready;
  Bool gate;
  Status status;
  Spec spec;
  PODPROOF_FIELDS(deleted, terminalPhase, reason, initialized, ready, gate, status, spec)

  explicit PodCopy(std::size_t size) : status(size), spec(size) {}
  Bool terminal() const { return terminalPhase != Phase::Pending; }
};

/// A probe's stored result. `noWorker` and `awaited` both mean that there is none.
PODPROOF_ENUM(Probed, noWorker, awaited, seeded, passed, failed)

/// What status generation knows of a container, beside its record.
struct ContainerView {
  Sym<Probed> readiness;
  Sym<Probed> startup;
  /// The last attempt to start it failed or was put off.
  Bool startBlocked;
  PODPROOF_FIELDS(readiness, startup, startBlocked)
};

}  // namespace podproof::model
