// The container runtime: the worker's calls to it, and the processes in it.
#include <algorithm>

#include "model/steps.hpp"

namespace podproof::model {
namespace {

Bool acting(const State& s) { return s.kubelet.worker.round == Round::acting; }

Bool killsDone(const State& s) {
  Bool done = true;
  for (std::size_t i = 0; i < s.node.containers.size(); ++i) {
    done = done &&
           !(s.kubelet.worker.plan.containers[i].kill && s.node.runtime.containers[i].running());
  }
  return done;
}

/// Containers start one by one, in the order of the spec.
Bool isNextToStart(const State& s, std::size_t i) {
  const Plan& plan = s.kubelet.worker.plan;
  Bool next = acting(s) && killsDone(s) && !plan.stopSandbox && !plan.createSandbox;
  for (std::size_t earlier = 0; earlier < i; ++earlier)
    next = next && plan.containers[earlier].start == Starting::no;
  return next && plan.containers[i].start != Starting::no;
}

/// Where the IDs come round again, a stale copy that still has the new one is given an ID
/// that is kept for that, since a real ID is never reused.
Count nextInstance(const Config& m, State& s, std::size_t i) {
  const int last = lastInstance(m);
  const Count& current = s.node.containers[i].instance;
  // Otherwise there are more IDs than a run can use, which a proof cannot see for itself.
  if (!idsComeRound(m) && !m.bounds.countLimit) require(current < last);
  Count next = pick(current < last, incremented(current, last), 1);
  if (!idsComeRound(m)) return next;
  Worker& worker = s.kubelet.worker;
  const auto retire = [&](Count& id) { id = pick(id == next, last + 1, id); };
  for (Status* status : {&s.api.status, &s.manager.cache.status, &s.manager.writer.status,
                         &s.kubelet.informer.pod.status, &worker.next.status, &worker.pod.status})
    retire(status->containers[i].instance);
  retire(worker.seen.containers[i].instance);
  return next;
}

void create(const Config& m, State& s, std::size_t i) {
  Record& record = s.node.runtime.containers[i];
  Truth& truth = s.node.containers[i];
  ContainerPlan& step = s.kubelet.worker.plan.containers[i];
  truth.instance = nextInstance(m, s, i);
  truth.stoppedAlone = false;
  // A status is made from the two newest records, so one that never ran hides those before it.
  noteLoss(s, i, record.state == Recorded::created && record.previous != Exit::none);
  Record fresh;
  fresh.state = Recorded::created;
  const Bool looksExited = record.state == Recorded::created && !m.has(Switch::createdIsWaiting);
  fresh.previous = pick(looksExited, Exit::invented, record.exit);
  fresh.restarts = step.restarts;
  fresh.instance = truth.instance;
  fresh.inSandbox = true;
  record = fresh;
  step.start = Starting::launch;
}

void endStart(State& s, std::size_t i, const Bool& blocked) {
  s.kubelet.containers[i].startBlocked = blocked;
  s.kubelet.containers[i].backOffOver = false;
  ir::clear(s.kubelet.worker.plan.containers[i]);
}

void recordStartError(State& s, std::size_t i) {
  s.node.runtime.containers[i].state = Recorded::exited;
  s.node.runtime.containers[i].exit = Exit::startError;
}

void launch(const Config& m, State& s, std::size_t i) {
  Record& record = s.node.runtime.containers[i];
  Truth& truth = s.node.containers[i];
  record.state = Recorded::running;
  truth.ranAgain = truth.lastRun != Run::never;
  truth.lastRun = Run::running;
  truth.logged = incremented(record.restarts, m.countLimit());
  truth.answer = Answer::ok;
  truth.passedProbe = truth.failedProbe = false;
}

/// No worker will stop the containers, so housekeeping does.
Bool orphaned(const Config& m, const State& s) {
  const Informer& informer = s.kubelet.informer;
  if (m.has(Switch::workerStages))
    return s.kubelet.worker.stage == Stage::none && informer.known == Known::removed;
  const Status status = kubeletsStatus(s);
  return informer.known == Known::removed ||
         (informer.known == Known::present &&
          (status.terminal() || (informer.pod.deleted && quiet(m, status))));
}

void addSandboxSteps(const Config& m, Steps& steps) {
  steps.must({"worker.stop-sandbox", actor::worker, "stops the sandbox"}, [](State& s) {
    require(acting(s) && s.kubelet.worker.plan.stopSandbox && killsDone(s));
    s.node.runtime.sandboxReady = false;
    s.kubelet.worker.plan.stopSandbox = false;
  });

  steps.may({"housekeeping.stop-sandbox", actor::kubelet, "stops the sandbox beside the worker"},
            [&m](State& s) {
              // At other times the worker's next round would do the same.
              require(!m.has(Switch::workerStages) && acting(s) && orphaned(m, s));
              require(s.node.runtime.sandboxReady && !s.node.runtime.anyRunning());
              s.node.runtime.sandboxReady = false;
            });

  steps.must({"worker.create-sandbox", actor::worker, "creates a sandbox"}, [&m](State& s) {
    Plan& plan = s.kubelet.worker.plan;
    require(acting(s) && plan.createSandbox && !plan.stopSandbox);
    plan.createSandbox = false;
    s.node.lostSandbox = s.node.lostSandbox || s.node.runtime.anyRecord();
    s.node.runtime.sandboxReady = true;
    for (Record& record : s.node.runtime.containers) record.inSandbox = false;
    for (Truth& truth : s.node.containers) truth.doneInSandbox = false;
    // Initialization begins again, so the init containers' records go, and their logs with them.
    for (const std::size_t i : m.inits()) {
      when(s.node.runtime.containers[i].exists(), [&] { s.node.containers[i].logged = 0; });
      ir::clear(s.node.runtime.containers[i]);
    }
  });
}

void addStartSteps(const Config& m, Steps& steps, std::size_t i) {
  const auto stage = [i](const State& s) { return s.kubelet.worker.plan.containers[i].start; };
  const auto canCreate = [i, stage](const State& s) {
    return isNextToStart(s, i) && stage(s) == Starting::create && s.node.runtime.sandboxReady;
  };

  steps.must({named(m, "worker.create", i), actor::worker, about(m, "creates container {}", i)},
             [=, &m](State& s) {
               require(canCreate(s));
               create(m, s, i);
             });

  steps.must({named(m, "worker.start", i), actor::worker, about(m, "starts container {}", i)},
             [=, &m](State& s) {
               require(isNextToStart(s, i) && !canCreate(s));
               const Bool possible = s.node.runtime.sandboxReady &&
                                     s.node.runtime.containers[i].state == Recorded::created;
               when(possible, [&] { launch(m, s, i); });
               endStart(s, i, !possible);
             });

  steps.may({named(m, "worker.start-too-late", i), actor::worker,
             about(m, "fails to start {} in a sandbox that has stopped", i)},
            [=, &m](State& s) {
              require(isNextToStart(s, i) && stage(s) == Starting::create &&
                      !s.node.runtime.sandboxReady);
              require(m.allows(Fault::sandboxLoss) || m.allows(Fault::lostRecords) ||
                      !m.has(Switch::workerStages));
              create(m, s, i);
              recordStartError(s, i);
              endStart(s, i, true);
            });

  steps.may({named(m, "worker.back-off", i), actor::worker, about(m, "puts off restarting {}", i)},
            [=](State& s) {
              // The first restart is never delayed.
              const Record& record = s.node.runtime.containers[i];
              const ContainerMemory& memory = s.kubelet.containers[i];
              require(canCreate(s) && !memory.backOffOver &&
                      (memory.startBlocked || (record.exited() && record.restarts != 0)));
              endStart(s, i, true);
            });

  steps.must({named(m, "kubelet.end-back-off", i), actor::kubelet,
              about(m, "reaches the end of the back-off of {}", i)},
             [i](State& s) {
               require(s.kubelet.containers[i].startBlocked);
               s.kubelet.containers[i].backOffOver = true;
             });

  steps.fault(
      Fault::failedStart,
      {named(m, "worker.fail-create", i), actor::worker, about(m, "cannot pull or create {}", i)},
      [=](State& s) {
        require(canCreate(s));
        endStart(s, i, true);
      });

  steps.fault(Fault::failedStart,
              {named(m, "runtime.abort-start", i), actor::runtime,
               about(m, "gives up starting {}, for a kubelet that has gone", i)},
              [=, &m](State& s) {
                require(m.allows(Fault::kubeletRestart) && stage(s) != Starting::launch &&
                        s.node.runtime.containers[i].state == Recorded::created);
                recordStartError(s, i);
              });

  // containerd records such an instance as exited with 128; other runtimes leave it created.
  for (const bool recorded : {true, false}) {
    steps.fault(
        Fault::failedStart,
        {named(m, recorded ? "worker.fail-start" : "worker.leave-created", i), actor::worker,
         about(m, recorded ? "fails to start {}" : "fails to start {}, which stays created", i)},
        [=, &m](State& s) {
          require(canCreate(s));
          create(m, s, i);
          if (recorded) recordStartError(s, i);
          endStart(s, i, true);
        });
  }
}

Bool beingStopped(const Config& m, const State& s, std::size_t i) {
  const Worker& worker = s.kubelet.worker;
  // Sidecars are told to stop after the app containers have.
  const Bool waitsForApps = m.role(i) == Role::sidecar && anyOf(m.apps(), [&](std::size_t app) {
                              return s.node.runtime.containers[app].running();
                            });
  return worker.plan.containers[i].kill || (worker.round == Round::stopping && !waitsForApps) ||
         orphaned(m, s);
}

void addExitSteps(const Config& m, Steps& steps, std::size_t i) {
  const ContainerShape& shape = m.pod.containers[i];
  const auto exits = [&m, i](Exit exit) {
    return [&m, i, exit](State& s) {
      require(s.node.runtime.containers[i].running() && !beingStopped(m, s, i));
      const Bool initDone = m.role(i) == Role::init && exit == Exit::success;
      when(restartsAfter(m, i, exit) && !initDone, [&] { spendRestart(m, s); });
      endProcess(s, i, exit);
    };
  };
  const auto stops = [&m, i](Exit exit) {
    return [&m, i, exit](State& s) {
      require(s.node.runtime.containers[i].running() && beingStopped(m, s, i));
      const Plan& plan = s.kubelet.worker.plan;
      s.node.containers[i].stoppedAlone = plan.containers[i].kill && !plan.stopSandbox;
      endProcess(s, i, exit);
    };
  };

  if (shape.finishes && shape.canSucceed) {
    steps.may({named(m, "container.succeed", i), actor::container, about(m, "{} exits 0", i)},
              exits(Exit::success));
  }
  if (shape.finishes && shape.canFail) {
    steps.may(
        {named(m, "container.fail", i), actor::container, about(m, "{} exits with an error", i)},
        exits(Exit::error));
  }
  if (shape.canFail && std::ranges::count(m.restartOn(i), Exit::retryable) > 0) {
    steps.may({named(m, "container.fail-retryably", i), actor::container,
               about(m, "{} exits with a code that a restart rule names", i)},
              [=, &m](State& s) {
                when(beingStopped(m, s, i), [&] { stops(Exit::retryable)(s); }).otherwise([&] {
                  exits(Exit::retryable)(s);
                });
              });
  }
  if (shape.canSucceed) {
    steps.may({named(m, "container.stop-cleanly", i), actor::container,
               about(m, "{} is told to stop, and exits 0", i)},
              stops(Exit::success));
  }
  steps.must({named(m, "container.killed", i), actor::container,
              about(m, "{} is told to stop, and fails or is killed", i)},
             stops(Exit::error));
}

}  // namespace

bool idsComeRound(const Config& m) {
  // Before 1.22 outdated copies of a killed pod can start it again and again, at no cost.
  return !m.bounds.countLimit &&
         (!m.bounds.restarts || !m.bounds.mostFaults() || !m.has(Switch::workerStages));
}

int lastInstance(const Config& m) {
  const bool unlimited = !m.bounds.countLimit && (!m.bounds.restarts || !m.bounds.mostFaults());
  return m.countLimit() - (unlimited ? 1 : 0);
}

void endProcess(State& s, std::size_t i, const Sym<Exit>& exit) {
  Record& record = s.node.runtime.containers[i];
  Truth& truth = s.node.containers[i];
  when(record.running(), [&] {
    record.state = Recorded::exited;
    record.exit = exit;
    record.predatesKubelet = false;
    truth.lastRun = pick(exit == Exit::success, Run::succeeded, Run::failed);
    truth.everSucceeded = truth.everSucceeded || exit == Exit::success;
    truth.doneInSandbox = exit == Exit::success;
  });
}

void finishActing(State& s) {
  Plan& plan = s.kubelet.worker.plan;
  Bool left = plan.stopSandbox || plan.createSandbox;
  for (std::size_t i = 0; i < plan.containers.size(); ++i) {
    ContainerPlan& step = plan.containers[i];
    step.kill = step.kill && s.node.runtime.containers[i].running();
    left = left || step.kill || step.start != Starting::no;
  }
  when(acting(s) && !left, [&] {
    s.kubelet.worker.round = Round::idle;
    s.kubelet.worker.fresh = false;
  });
}

void addRuntimeSteps(const Config& m, Steps& steps) {
  addSandboxSteps(m, steps);
  for (const std::size_t i : m.all()) {
    addStartSteps(m, steps, i);
    addExitSteps(m, steps, i);
    addRemovalSteps(m, steps, i);
  }
}

}  // namespace podproof::model
