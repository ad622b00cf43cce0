// The whole state: one pod, in the API and on its node. Every variable starts at 0.
#pragma once

#include "model/kubelet/status_manager.hpp"

namespace podproof::model {

/// `expired`: the grace period is 0, and only a finalizer keeps the object.
PODPROOF_ENUM(Life, live, terminating, expired, gone)

struct Api {
  Sym<Life> life;
  Bool finalizer;
  /// Another pod has the name now, and whether this pod's status was written to it.
  Bool replaced;
  Bool replacementWritten;
  /// The resourceVersion has moved since the status writer's GET.
  Bool changedSinceGet;
  /// The pod garbage collector is about to remove the pod.
  Bool collected;
  /// The Eviction API has marked the pod, and is about to delete it.
  Bool evicting;
  Sym<Placement> placement;
  Spec spec;
  Status status;
  PODPROOF_FIELDS(life, finalizer, replaced, replacementWritten, changedSinceGet, collected,
                  evicting, placement, spec, status)

  explicit Api(std::size_t size) : spec(size), status(size) {}
  Bool bound() const { return placement == Placement::bound; }
  Bool present() const { return life != Life::gone; }
  Bool deleted() const { return life != Life::live; }
};

PODPROOF_ENUM(Known, notYet, present, removed)

/// The kubelet's pod manager.
struct Informer {
  Sym<Known> known;
  /// The watch has an event to deliver.
  Bool behind;
  PodCopy pod;
  PODPROOF_FIELDS(known, behind, pod)

  explicit Informer(std::size_t size) : pod(size) {}
};

/// Before 1.22 a worker stays in `sync`.
PODPROOF_ENUM(Stage, none, sync, terminating, terminated, finished)
/// Where the worker is in its current round.
PODPROOF_ENUM(Round, idle, taken, acting, stopping, sandboxStopped, reportedStopped, cleaning)
/// `launch`: the instance is created and has yet to be started. Then its postStart hook runs, or is
/// `hung`, or has failed, so that the instance is killed.
PODPROOF_ENUM(Starting, no, create, launch, hook, hung, hookFailed)
/// RestartAllContainers removes the containers whose exit asked for it last.
PODPROOF_ENUM(Reset, no, target, source)

struct ContainerPlan {
  Bool kill;
  Sym<Starting> start;
  /// The restart count of the new instance.
  Count restarts;
  /// It is killed for another image or size, not for its health.
  Bool outdated;
  Bool resize;
  Sym<Reset> reset;
  PODPROOF_FIELDS(kill, start, restarts, outdated, resize, reset)
};

/// What is left to do of computePodActions' result, in this order: kill or reset, stop, create,
/// resize, start.
struct Plan {
  Bool stopSandbox;
  Bool createSandbox;
  /// The grace period of this round's kills has run out.
  Bool graceOver;
  std::vector<ContainerPlan> containers;
  PODPROOF_FIELDS(stopSandbox, createSandbox, graceOver, containers)

  explicit Plan(std::size_t size) : containers(size) {}
};

/// A request to kill the pod, and the status that its maker wants reported.
struct Kill {
  Sym<Reason> reason;
  Bool disruptionTarget;
  PODPROOF_FIELDS(reason, disruptionTarget)
};

struct Worker {
  Sym<Stage> stage;
  /// Why termination began. Either lets the records of exited containers go.
  Bool deleted;
  Bool evicted;
  Kill kill;
  /// The single update that waits.
  Bool pending;
  PodCopy next;
  Sym<Round> round;
  /// The stage and the pod that this round was taken with.
  Sym<Stage> takenAs;
  PodCopy pod;
  /// The runtime cache, once it is newer than the end of the last round.
  Bool fresh;
  Runtime seen;
  Plan plan;
  PODPROOF_FIELDS(stage, deleted, evicted, kill, pending, next, round, takenAs, pod, fresh, seen,
                  plan)

  explicit Worker(std::size_t size) : next(size), pod(size), seen(size), plan(size) {}
};

PODPROOF_ENUM(Result, none, seeded, passed, failed)

struct Probe {
  Sym<Result> result;
  /// The result changed, and the sync loop has not told the status manager.
  Bool unannounced;
  PODPROOF_FIELDS(result, unannounced)
};

/// Results belong to the instance that the cached status shows running.
struct ContainerProbes {
  Probe readiness;
  Probe startup;
  Bool livenessFailed;
  PODPROOF_FIELDS(readiness, startup, livenessFailed)
};

/// `cut`: the grace period ran out first.
PODPROOF_ENUM(PreStop, notRun, hung, ended, cut)

/// What the kubelet has in memory for one container.
struct ContainerMemory {
  ContainerProbes probes;
  /// The reason cache.
  Bool startBlocked;
  /// The delay before the next attempt has passed.
  Bool backOffOver;
  /// Its probe workers have ended before the others.
  Bool probesEnded;
  Sym<PreStop> preStop;
  PODPROOF_FIELDS(probes, startBlocked, backOffOver, probesEnded, preStop)
};

/// A resize that has `arrived` is decided before the sync loop does anything else.
PODPROOF_ENUM(ResizeRequest, none, arrived, queued)

struct Kubelet {
  Informer informer;
  Worker worker;
  /// The probe workers exist.
  Bool probing;
  /// Housekeeping has found that the pod has no worker and nothing running.
  Bool sweptUp;
  std::vector<ContainerMemory> containers;
  Sym<ResizeRequest> resizeRequest;
  ResizeConditions resize;
  PODPROOF_FIELDS(informer, worker, probing, sweptUp, containers, resizeRequest, resize)

  explicit Kubelet(std::size_t size) : informer(size), worker(size), containers(size) {}
};

PODPROOF_ENUM(Run, never, running, succeeded, failed)
/// Of the postStart hook of a run. `passed` if it has none.
PODPROOF_ENUM(Hooked, passed, unfinished, failed)

/// What really happened to a container, whatever any record says.
struct Truth {
  Sym<Run> lastRun;
  Bool everSucceeded;
  Bool ranAgain;
  /// The ID of its newest instance.
  Count instance;
  /// The restart count that its log file names imply for the next instance.
  Count logged;
  /// What it answered when its liveness or startup probe last failed in this run.
  Sym<Answer> answer;
  /// It was told to stop while the rest of the pod was to go on.
  Bool stoppedAlone;
  /// What the readiness probe has found in this run, so far.
  Bool passedProbe;
  Bool failedProbe;
  /// It has exited 0 in the current sandbox.
  Bool doneInSandbox;
  /// The record of a run was lost, and no later run has taken its place yet.
  Bool runLost;
  Sym<Hooked> postStart;
  /// Its last run ended for lack of memory.
  Bool oomKilled;
  PODPROOF_FIELDS(lastRun, everSucceeded, ranAgain, instance, logged, answer, stoppedAlone,
                  passedProbe, failedProbe, doneInSandbox, runLost, postStart, oomKilled)
};

/// A container's sizes in the kubelet's checkpoints, which outlast a restart.
struct Sizes {
  Count allocated;
  Count actuated;
  PODPROOF_FIELDS(allocated, actuated)
};

PODPROOF_ENUM(Power, on, shuttingDown, off)

struct Node {
  Sym<Power> power;
  Runtime runtime;
  Bool volumesRemoved;
  Bool pastDeadline;
  /// The file of a static pod is gone.
  Bool manifestRemoved;
  /// Whether a ready sandbox, or a container's record, was ever lost.
  Bool lostSandbox;
  Bool lostRecord;
  std::vector<Truth> containers;
  /// The checkpoint has an allocation for the pod. Kept only where that is asked.
  Bool admitted;
  std::vector<Sizes> sizes;
  PODPROOF_FIELDS(power, runtime, volumesRemoved, pastDeadline, manifestRemoved, lostSandbox,
                  lostRecord, containers, admitted, sizes)

  explicit Node(std::size_t size) : runtime(size), containers(size), sizes(size) {}
};

/// How long ago the pod became Ready. `looksYoung`: long enough, but not by its timestamp.
PODPROOF_ENUM(ReadyAge, young, looksYoung, old)

/// The DaemonSet or ReplicaSet controller.
struct Controller {
  Sym<ReadyAge> age;
  Bool queued;
  Bool recheckDue;
  Bool countsAvailable;
  PODPROOF_FIELDS(age, queued, recheckDue, countsAvailable)
};

/// How much of each budget is spent.
struct Spent {
  Count restarts;
  Count faults;
  /// By fault. One stays 0 if the total bounds it already.
  std::vector<Count> each{static_cast<std::size_t>(Fault::count)};
  PODPROOF_FIELDS(restarts, faults, each)
};

/// A call to the status manager that a step makes where `made` holds.
struct CallMade {
  Bool made;
  Manager before;
  Call call;
  Manager after;
};

struct State {
  Api api;
  Manager manager;
  Kubelet kubelet;
  Node node;
  Controller controller;
  Spent spent;
  PODPROOF_FIELDS(api, manager, kubelet, node, controller, spent)

  /// Not a variable: the calls of the step that led here.
  std::vector<CallMade> calls;

  explicit State(std::size_t size) : api(size), manager(size), kubelet(size), node(size) {}
};

}  // namespace podproof::model
