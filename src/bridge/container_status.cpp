#include "bridge/container_status.hpp"

#include <algorithm>

#include "bridge/exits.hpp"

namespace podproof::bridge {
namespace {

using Kind = ContainerState::Kind;
using model::Exit;
using model::Role;
using model::Shown;

constexpr std::string_view creatingReason = "ContainerCreating";
constexpr std::string_view initializingReason = "PodInitializing";

Shown shownOf(const kube::ContainerState& state) {
  if (state.kind == kube::StateKind::running) return Shown::running;
  if (state.kind == kube::StateKind::terminated) return Shown::terminated;
  if (state.reason == creatingReason || state.reason == initializingReason) return Shown::creating;
  if (state.reason == endingOf(Exit::reset).reason) return Shown::restarting;
  return state.reason.empty() ? Shown::created : Shown::blocked;
}

ContainerState terminated(Exit exit, const std::string& id, std::size_t i, const Details& details) {
  if (exit == Exit::none) return {};
  const ContainerInstance run = details.instanceOf(i, exit);
  if (exit == Exit::lost || exit == Exit::invented || exit == Exit::reset)
    return {.kind = Kind::terminated, .reason = run.reason, .exitCode = run.exitCode};
  return {Kind::terminated,
          run.reason,
          run.message.substr(0, messageBytesPerPod / details.m.pod.containers.size()),
          run.exitCode,
          run.startedAt,
          run.finishedAt,
          id};
}

ContainerState stateOf(const model::ContainerStatus& entry, const std::string& id, std::size_t i,
                       const Details& details) {
  switch (entry.state.value()) {
    case Shown::running:
      return {.kind = Kind::running, .startedAt = details.instanceOf(i, Exit::none).startedAt};
    case Shown::created: return {Kind::waiting};
    case Shown::blocked: return {Kind::waiting, blockedReason, blockedMessage};
    case Shown::restarting: return {Kind::waiting, std::string(endingOf(Exit::reset).reason)};
    case Shown::creating:
      return {Kind::waiting,
              std::string(details.m.role(0) == Role::app ? creatingReason : initializingReason)};
    default: return terminated(entry.exit.value(), id, i, details);
  }
}

}  // namespace

const kube::ContainerStatus* entryNamed(const kube::Event& pod, const std::string& name) {
  for (const auto* entries :
       {&pod.containerStatuses, &pod.initContainerStatuses, &pod.ephemeralContainerStatuses}) {
    const auto found = std::ranges::find(*entries, name, &kube::ContainerStatus::name);
    if (found != entries->end()) return &*found;
  }
  return nullptr;
}

model::ContainerStatus readEntry(const kube::ContainerStatus& real, Role role,
                                 const std::vector<kube::RestartRule>& rules) {
  const Shown state = shownOf(real.state);
  return {.state = state,
          .exit = exitOf(real.state, rules),
          .last = exitOf(real.lastState, rules),
          .restarts = std::clamp<int>(real.restartCount, 0, ir::valueLimit - 1),
          .ready = real.ready,
          // A kubelet that does not show the field has no startup probes either.
          .started = real.started.value_or(role == Role::app && state == Shown::running)};
}

ContainerStatus writeEntry(const model::ContainerStatus& entry, std::size_t i,
                           const Details& details) {
  const std::string& name = details.m.pod.containers[i].name;
  const std::string id = details.containerID(i, entry.instance.value());
  const std::string lastID = entry.state.value() == Shown::blocked ? id : id + "-previous";
  return {.name = name,
          .state = stateOf(entry, id, i, details),
          .lastState = terminated(entry.last.value(), lastID, i, details),
          .ready = entry.ready.value(),
          .started = entry.started.value(),
          .restartCount = entry.restarts.value(),
          .containerID = id,
          .image = "example/" + name};
}

Words describeEntry(const model::ContainerStatus& entry, Role role) {
  if (entry.state.value() == Shown::absent) return {};
  const auto exitText = [](const auto& exit) { return std::string(endingOf(exit.value()).words); };
  Words words{
      wordFor(entry.state, {"", "waiting", "running", "terminated", "waiting (start blocked)",
                            "waiting (created)", "waiting (all containers restart)"})};
  if (entry.terminated().value()) words.back() += " (" + exitText(entry.exit) + ")";
  addIf(words, entry.ready && role != Role::init, "ready");
  addIf(words, role != Role::ephemeral && entry.running() && !entry.started, "not started");
  addIf(words, entry.last != Exit::none, "last state " + exitText(entry.last));
  addIf(words, entry.restarts != 0,
        counted(static_cast<std::uint64_t>(entry.restarts.value()), "restart"));
  return words;
}

}  // namespace podproof::bridge
