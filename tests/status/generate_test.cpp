#include <doctest/doctest.h>

#include "builders.hpp"

using namespace podproof;
using namespace podproof::test;

namespace {

PodStatus first(const Pod& pod, const RuntimeStatus& runtime, bool podIsTerminal = false) {
  return StatusCore().generate(pod, runtime, podIsTerminal, at(0));
}

PodStatus after(const Pod& pod, const RuntimeStatus& earlier, const RuntimeStatus& runtime) {
  StatusCore core;
  sync(core, pod, earlier);
  return sync(core, pod, runtime);
}

RuntimeContainer probed(ProbeView readiness, ProbeView startup = ProbeView::noWorker) {
  RuntimeContainer container = running();
  container.readiness = readiness;
  container.startup = startup;
  return container;
}

RuntimeContainer backingOff(RuntimeContainer container) {
  container.startError = {"CrashLoopBackOff", "later"};
  return container;
}

ContainerStatus app(const PodStatus& status) { return status.containerStatuses.at(0); }

}  // namespace

TEST_CASE("a container that has not run is waiting, and its pod is Pending") {
  CHECK(app(first(makePod(), {})).state.reason == "ContainerCreating");
  CHECK(app(first(withInit(makePod()), {})).state.reason == "PodInitializing");
  const PodStatus created = first(makePod(), runtimeOf(instance(State::created)));
  CHECK(app(created).state.isWaiting());
  CHECK(created.phase == Phase::pending);
}

TEST_CASE("the restart policy decides the phase after an exit, until the pod is stopped") {
  using enum RestartPolicy;
  CHECK(first(makePod(never), runtimeOf(exited(0))).phase == Phase::succeeded);
  CHECK(first(makePod(never), runtimeOf(exited(1))).phase == Phase::failed);
  CHECK(first(makePod(onFailure), runtimeOf(exited(0))).phase == Phase::succeeded);
  CHECK(first(makePod(onFailure), runtimeOf(exited(1))).phase == Phase::running);
  CHECK(first(makePod(always), runtimeOf(exited(0))).phase == Phase::running);
  CHECK(first(makePod(always), runtimeOf(exited(0)), true).phase == Phase::succeeded);
  CHECK(first(makePod(always), runtimeOf(exited(1)), true).phase == Phase::failed);
  Pod fromFile = makePod(always);
  fromFile.metadata.isStatic = true;
  CHECK(first(fromFile, runtimeOf(exited(0)), true).phase == Phase::running);
}

TEST_CASE("a container's rules outrank its policy, which outranks the pod's") {
  Pod pod = makePod(RestartPolicy::always);
  Container& container = pod.spec.containers[0];
  container.restartPolicy = RestartPolicy::never;
  container.restartPolicyRules = {{RestartRule::Operator::in, {42}}};
  CHECK(first(pod, runtimeOf(exited(42))).phase == Phase::running);
  CHECK(first(pod, runtimeOf(exited(1))).phase == Phase::failed);
  container.restartPolicyRules[0].op = RestartRule::Operator::notIn;
  CHECK(first(pod, runtimeOf(exited(42))).phase == Phase::failed);
  CHECK(first(pod, runtimeOf(exited(1))).phase == Phase::running);
}

TEST_CASE("a failed init container fails the pod only if it will not restart") {
  CHECK(first(withInit(makePod()), runtimeOf({}, exited(1))).phase == Phase::failed);
  const PodStatus retried =
      first(withInit(makePod(RestartPolicy::always)), runtimeOf({}, exited(1)));
  CHECK(retried.phase == Phase::pending);
  CHECK(retried.condition("Initialized")->reason == "ContainersNotInitialized");
  CHECK(holds(first(withInit(makePod()), runtimeOf({}, exited(0))), "Initialized"));
}

TEST_CASE("a sidecar keeps a pod Running and counts for readiness, but its exit code does not") {
  Pod pod = withInit(makePod(), RestartPolicy::always);
  pod.spec.initContainers[0].hasReadinessProbe = true;
  CHECK(first(pod, runtimeOf(exited(0), running())).phase == Phase::running);
  CHECK(first(pod, runtimeOf(exited(0), exited(1))).phase == Phase::succeeded);
  CHECK_FALSE(holds(first(pod, runtimeOf(running(), probed(ProbeView::failure))), "Ready"));
}

TEST_CASE("a sidecar that has not started means Pending only in an uninitialized sandbox") {
  const Pod pod = withInit(makePod(RestartPolicy::always), RestartPolicy::always);
  RuntimeStatus runtime = runtimeOf(exited(1), probed(ProbeView::noWorker, ProbeView::unknown));
  CHECK(first(pod, runtime).phase == Phase::running);
  runtime.containers["app"].instances[0].inCurrentSandbox = false;
  CHECK(first(pod, runtime).phase == Phase::pending);
}

TEST_CASE("an init container without a record succeeded if an app container exists") {
  const PodStatus status = first(withInit(makePod()), runtimeOf(running()));
  CHECK(status.container("init")->state.reason == "Completed");
  CHECK(status.container("init")->ready);
  CHECK(status.phase == Phase::running);
  const PodStatus unsure = first(withInit(makePod()), runtimeOf(instance(State::unknown)));
  CHECK(unsure.container("init")->state.isWaiting());
}

TEST_CASE("a running container that vanishes has exited with 137, not gone back to Pending") {
  const PodStatus status = after(makePod(RestartPolicy::always), runtimeOf(running()), {});
  CHECK(status.phase == Phase::running);
  CHECK(app(status).lastState.exitCode == 137);
  CHECK(app(status).restartCount == 1);
  CHECK(app(after(deleted(makePod()), runtimeOf(running()), {})).restartCount == 0);
}

TEST_CASE("an instance in an unknown state is terminated only if it was running") {
  const RuntimeStatus unknown = runtimeOf(instance(State::unknown));
  const ContainerStatus lost = app(after(makePod(), runtimeOf(running()), unknown));
  CHECK(lost.state.reason == "ContainerStatusUnknown");
  CHECK(lost.restartCount == 1);
  CHECK(app(first(makePod(), unknown)).state.isWaiting());
}

TEST_CASE("a terminated entry outlives its record") {
  CHECK(app(after(makePod(), runtimeOf(exited(3)), {})).state.exitCode == 3);
}

TEST_CASE("the second newest instance is the last state") {
  RuntimeContainer twice = exited(2);
  twice.instances.insert(twice.instances.begin(),
                         {.id = "c2", .state = State::running, .restartCount = 1});
  const ContainerStatus entry = app(first(makePod(RestartPolicy::always), runtimeOf(twice)));
  CHECK(entry.containerID == "c2");
  CHECK(entry.restartCount == 1);
  CHECK(entry.lastState.exitCode == 2);
  CHECK(entry.lastState.containerID == "c1");
}

TEST_CASE("a start error shows only for a container that is due to start") {
  const RuntimeStatus runtime = runtimeOf(backingOff(exited(1)));
  const Pod restarting = makePod(RestartPolicy::always);
  CHECK(app(first(restarting, runtime)).state.reason == "CrashLoopBackOff");
  CHECK(app(first(restarting, runtime)).lastState.exitCode == 1);
  CHECK(app(first(deleted(restarting), runtime)).state.isTerminated());
  CHECK(app(first(makePod(), runtime)).state.isTerminated());
  const PodStatus done = first(withInit(restarting), runtimeOf({}, backingOff(exited(0))));
  CHECK(done.container("init")->state.isTerminated());
}

TEST_CASE("a container is ready once each probe that it declares has passed") {
  using enum ProbeView;
  CHECK(app(first(makePod(), runtimeOf(running()))).ready);
  const auto entry = [](ProbeView readiness, ProbeView startup) {
    return app(first(withProbes(makePod()), runtimeOf(probed(readiness, startup))));
  };
  CHECK(entry(success, success).ready);
  for (const ProbeView lacking : {noWorker, noResult, unknown, failure}) {
    CHECK_FALSE(entry(lacking, success).ready);
    CHECK(entry(success, lacking).started == false);
    CHECK_FALSE(entry(success, lacking).ready);
  }
}

TEST_CASE("until it is probed, a container keeps what was reported for the same container ID") {
  using enum ProbeView;
  Pod pod = withProbes(makePod());
  pod.status = first(pod, runtimeOf(probed(success, success)));
  RuntimeContainer survivor = probed(noResult, noResult);
  CHECK(app(first(pod, runtimeOf(survivor))).ready);

  survivor.readiness = failure;
  CHECK(app(first(pod, runtimeOf(survivor))).started == true);
  CHECK_FALSE(app(first(pod, runtimeOf(survivor))).ready);

  RuntimeContainer successor = probed(noResult, noResult);
  successor.instances[0].id = "c2";
  CHECK(app(first(pod, runtimeOf(successor))).started == false);
  CHECK_FALSE(app(first(pod, runtimeOf(successor))).ready);
}

TEST_CASE("conditions carry Kubernetes' reasons") {
  const auto reason = [](const RuntimeStatus& runtime, const char* type) {
    return first(makePod(), runtime).condition(type)->reason;
  };
  CHECK(reason({}, "Ready") == "ContainersNotReady");
  CHECK(reason(runtimeOf(exited(0)), "Ready") == "PodCompleted");
  CHECK(reason(runtimeOf(exited(0)), "Initialized") == "PodCompleted");
  CHECK(reason(runtimeOf(exited(1)), "ContainersReady") == "PodFailed");
  CHECK(holds(first(makePod(), {}), "PodScheduled"));
  CHECK_FALSE(holds(first(makePod(), {}), "PodReadyToStartContainers"));
  CHECK(holds(first(makePod(), runtimeOf({})), "PodReadyToStartContainers"));
}

TEST_CASE("readiness gates are judged from the pod that is passed in") {
  Pod pod = makePod();
  pod.spec.readinessGates = {"lb"};
  const PodStatus closed = first(pod, runtimeOf(running()));
  CHECK(holds(closed, "ContainersReady"));
  CHECK(closed.condition("Ready")->reason == "ReadinessGatesNotReady");
  pod.status.conditions = {{.type = "lb", .status = ConditionStatus::isTrue}};
  CHECK(holds(first(pod, runtimeOf(running())), "Ready"));
}

TEST_CASE("the deadline counts from the start time, inclusively") {
  Pod pod = makePod();
  pod.spec.activeDeadlineSeconds = 30;
  StatusCore core;
  CHECK(sync(core, pod, runtimeOf(running()), at(100)).phase == Phase::running);
  CHECK(sync(core, pod, runtimeOf(running()), at(129)).phase == Phase::running);
  const PodStatus late = sync(core, pod, runtimeOf(running()), at(130));
  CHECK(late.phase == Phase::failed);
  CHECK(late.reason == "DeadlineExceeded");
  CHECK_FALSE(holds(late, "Ready"));
}

TEST_CASE("an eviction lasts until a clean exit, and beyond it once the API shows it") {
  Pod pod = makePod();
  StatusCore core;
  core.setStatus(pod, withEviction(first(pod, runtimeOf(running())), {"Evicted", "disk", true}),
                 at(0));
  const PodStatus stopping = core.generate(pod, runtimeOf(running()), false, at(1));
  CHECK(stopping.phase == Phase::failed);
  CHECK(stopping.reason == "Evicted");
  CHECK(holds(stopping, "DisruptionTarget"));
  const PodStatus clean = core.generate(pod, runtimeOf(exited(0)), true, at(2));
  CHECK(clean.phase == Phase::succeeded);
  CHECK(clean.reason.empty());
  pod.status.phase = Phase::failed;
  CHECK(core.generate(pod, runtimeOf(exited(0)), true, at(2)).phase == Phase::failed);
}

TEST_CASE(
    "finishedStaysFinished: a container that finished keeps its entry, whatever replaces it") {
  for (const State replacement : {State::created, State::running, State::unknown}) {
    Pod pod = makePod(RestartPolicy::onFailure);
    StatusCore core;
    const PodStatus done = sync(core, pod, runtimeOf(exited(0)));
    const PodStatus later = core.generate(pod, runtimeOf(instance(replacement)), false, at(1));
    CHECK(later.containerStatuses == done.containerStatuses);
    CHECK(later.phase == Phase::succeeded);

    // One that may restart has not finished.
    core = {};
    sync(core, pod, runtimeOf(exited(1)));
    CHECK_FALSE(
        sync(core, pod, runtimeOf(instance(replacement))).container("app")->state.isTerminated());
  }
}

TEST_CASE("successNeedsRecord: a remembered exit 0 ends a pod well only if no run can follow it") {
  const auto phaseAfter = [](RestartPolicy policy, const RuntimeContainer& record) {
    const Pod pod = makePod(policy);
    StatusCore core;
    sync(core, pod, runtimeOf(exited(0)));
    return core.generate(pod, runtimeOf(record), /*podIsTerminal=*/true, at(1)).phase;
  };
  CHECK(phaseAfter(RestartPolicy::always, exited(0)) == Phase::succeeded);
  CHECK(phaseAfter(RestartPolicy::always, {}) == Phase::failed);
  CHECK(phaseAfter(RestartPolicy::onFailure, {}) == Phase::succeeded);
  CHECK(phaseAfter(RestartPolicy::never, {}) == Phase::succeeded);
}

TEST_CASE("successNeedsRecord: a success that had its record outlives it") {
  const Pod pod = makePod(RestartPolicy::always);
  StatusCore core;
  core.setStatus(pod, core.generate(pod, runtimeOf(exited(0)), true, at(0)), at(0));
  CHECK(core.generate(pod, runtimeOf({}), true, at(1)).phase == Phase::succeeded);
}
