#include "model/node/runtime.hpp"

#include <algorithm>

#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/node/losses.hpp"

namespace podproof::model {
namespace {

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

void createInstance(const Config& m, State& s, std::size_t i) {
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
  fresh.followsUnstarted = m.has(Switch::restartAll) && m.has(Switch::lastStateCarried) &&
                           !m.has(Switch::unstartedLeavesLastState) && record.exists() &&
                           (!record.exited() || record.followsUnstarted);
  const ContainerSpec& spec = s.kubelet.worker.pod.spec.containers[i];
  fresh.image = spec.image;
  s.node.sizes[i].actuated = spec.size;
  record = fresh;
  step.start = Starting::launch;
}

void launchInstance(const Config& m, State& s, std::size_t i) {
  Record& record = s.node.runtime.containers[i];
  Truth& truth = s.node.containers[i];
  record.state = Recorded::running;
  truth.ranAgain = truth.lastRun != Run::never;
  truth.lastRun = Run::running;
  truth.logged = incremented(record.restarts, m.countLimit());
  truth.answer = Answer::ok;
  truth.passedProbe = truth.failedProbe = truth.oomKilled = false;
  if (m.pod.containers[i].postStart) truth.postStart = Hooked::unfinished;
  s.kubelet.containers[i].preStop = PreStop::notRun;
}

void recordStartError(State& s, std::size_t i) {
  s.node.runtime.containers[i].state = Recorded::exited;
  s.node.runtime.containers[i].exit = Exit::startError;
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

void addAbortedStartStep(const Config& m, Steps& steps, std::size_t i) {
  steps.fault(Fault::failedStart,
              {named(m, "runtime.abort-start", i), actor::runtime,
               about(m, "gives up starting {}, for a kubelet that has gone", i), notKubernetes},
              [=, &m](State& s) {
                require(m.allows(Fault::kubeletRestart) &&
                        s.kubelet.worker.plan.containers[i].start != Starting::launch &&
                        s.node.runtime.containers[i].state == Recorded::created);
                recordStartError(s, i);
              });
}

void addExitSteps(const Config& m, Steps& steps, std::size_t i) {
  const ContainerShape& shape = m.pod.containers[i];
  const auto exits = [&m, i](Exit exit) {
    return [&m, i, exit](State& s) {
      require(s.node.runtime.containers[i].running() && !isSignalled(m, s, i));
      const Bool initDone =
          m.role(i) == Role::init && exit == Exit::success && !restartsAllAfter(m, i, exit);
      when(restartsAfter(m, i, exit) && !initDone, [&] { spendRestart(m, s); });
      endProcess(s, i, exit);
    };
  };
  const auto stops = [&m, i](Exit exit) {
    return [&m, i, exit](State& s) {
      require(s.node.runtime.containers[i].running() && isSignalled(m, s, i));
      const Plan& plan = s.kubelet.worker.plan;
      s.node.containers[i].stoppedAlone =
          plan.containers[i].kill && !plan.containers[i].outdated && !plan.stopSandbox;
      // Whatever it was stopped for, this starts all the others again.
      if (exit == Exit::restartsAll) spendRestart(m, s);
      endProcess(s, i, exit);
    };
  };

  if (shape.finishes && shape.canSucceed) {
    steps.may({named(m, "container.succeed", i), actor::container, about(m, "{} exits 0", i),
               notKubernetes},
              exits(Exit::success));
  }
  if (shape.finishes && shape.canFail) {
    steps.may({named(m, "container.fail", i), actor::container,
               about(m, "{} exits with an error", i), notKubernetes},
              exits(Exit::error));
  }
  const auto ends = [=, &m](Exit exit) {
    return [=, &m](State& s) {
      when(isSignalled(m, s, i), [&] { stops(exit)(s); }).otherwise([&] { exits(exit)(s); });
    };
  };
  if (shape.canFail && std::ranges::count(m.restartOn(i), Exit::retryable) > 0) {
    steps.may({named(m, "container.fail-retryably", i), actor::container,
               about(m, "{} exits with a code that a restart rule names", i), notKubernetes},
              ends(Exit::retryable));
  }
  if (shape.canFail && std::ranges::count(m.restartAllOn(i), Exit::restartsAll) > 0) {
    steps.may({named(m, "container.ask-restart-all", i), actor::container,
               about(m, "{} exits with a code that restarts all containers", i), notKubernetes},
              ends(Exit::restartsAll));
  }
  steps.fault(Fault::oomKill,
              {named(m, "container.oom-killed", i), actor::container,
               about(m, "{} runs out of memory, and is killed", i), notKubernetes},
              [i](State& s) {
                require(s.node.runtime.containers[i].running());
                endProcess(s, i, Exit::oomKilled);
                s.node.containers[i].oomKilled = true;
              });
  if (shape.canSucceed) {
    steps.may({named(m, "container.stop-cleanly", i), actor::container,
               about(m, "{} is told to stop, and exits 0", i), notKubernetes},
              stops(Exit::success));
  }
  steps.must({named(m, "container.killed", i), actor::container,
              about(m, "{} is told to stop, and fails or is killed", i), notKubernetes},
             stops(Exit::error));
}

}  // namespace podproof::model
