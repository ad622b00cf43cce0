#include "bridge/runtime.hpp"

#include <algorithm>

#include "bridge/exits.hpp"
#include "bridge/words.hpp"

namespace podproof::bridge {
namespace {

using model::Exit;
using State = ContainerInstance::State;

ProbeView viewOf(const model::Sym<model::Probed>& probed) {
  constexpr std::array views{ProbeView::noWorker, ProbeView::noResult, ProbeView::unknown,
                             ProbeView::success, ProbeView::failure};
  return views.at(static_cast<std::size_t>(probed.value()));
}

/// The newest first.
std::vector<ContainerInstance> instancesOf(const model::Record& record, std::size_t i,
                                           const Details& details) {
  constexpr std::array states{State::unknown, State::running, State::exited, State::created,
                              State::unknown};
  if (!record.exists().value()) return {};
  ContainerInstance newest = details.instanceOf(i, record.exit.value());
  newest.id = details.containerID(i, record.instance.value());
  newest.state = states.at(static_cast<std::size_t>(record.state.value()));
  newest.restartCount = record.restarts.value();
  newest.inCurrentSandbox = record.inSandbox.value();
  std::vector<ContainerInstance> instances{newest};
  if (record.previous.value() != Exit::none) {
    ContainerInstance& earlier =
        instances.emplace_back(details.instanceOf(i, record.previous.value()));
    earlier.id = newest.id + "-previous";
    earlier.state = State::exited;
    earlier.restartCount = std::max(newest.restartCount - 1, 0);
    earlier.inCurrentSandbox = false;
  }
  if (record.followsUnstarted.value()) instances.push_back({.id = newest.id + "-unstarted"});
  return instances;
}

}  // namespace

RuntimeStatus writeRuntime(const model::Runtime& runtime,
                           const std::vector<model::ContainerView>& views, const Details& details) {
  RuntimeStatus status{runtime.sandboxReady.value(), {}, podIP, hostIP};
  for (std::size_t i = 0; i < views.size(); ++i) {
    const model::Record& record = runtime.containers[i];
    RuntimeContainer& real = status.containers[details.m.pod.containers[i].name];
    real = {instancesOf(record, i, details),
            {},
            viewOf(views[i].readiness),
            viewOf(views[i].startup),
            record.predatesKubelet.value()};
    // A readiness probe is seeded with a failure.
    if (real.readiness == ProbeView::unknown) real.readiness = ProbeView::failure;
    if (views[i].startBlocked.value()) real.startError = StartError{blockedReason, blockedMessage};
  }
  return status;
}

std::string describeRuntime(const model::Config& m, const model::Runtime& runtime) {
  return perContainer(
      m, {runtime.sandboxReady.value() ? "sandbox ready" : "no ready sandbox"}, [&](std::size_t i) {
        const model::Record& record = runtime.containers[i];
        Words words{record.exited().value() ? std::string(endingOf(record.exit.value()).words)
                                            : wordFor(record.state, {"no record", "running", "",
                                                                     "created", "unknown"})};
        addIf(words, record.previous != Exit::none, "and an earlier record");
        return words;
      });
}

}  // namespace podproof::bridge
