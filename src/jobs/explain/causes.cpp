#include "jobs/explain/causes.hpp"

#include "support/text.hpp"

namespace podproof::explain {
namespace {

/// The containers that start again between step `from` and the next fault.
std::string consequences(const model::Model& model, const History& history, const Match& match,
                         std::size_t from) {
  const model::Config& m = model.config();
  std::vector<std::string> parts;
  for (const std::size_t i : m.all()) {
    const std::string start = model::named(m, "worker.start", i);
    const auto starts = [&](std::uint32_t step) { return model.steps()[step].name == start; };
    const auto fault = match.steps.begin() + static_cast<std::ptrdiff_t>(from);
    const auto next = std::find_if(fault + 1, match.steps.end(), [&](std::uint32_t step) {
      return model.steps()[step].fault.has_value();
    });
    if (std::any_of(match.steps.begin(), fault, starts) && std::any_of(fault, next, starts)) {
      parts.push_back((m.role(i) == model::Role::init ? "init container '" : "'") +
                      history.shape.containers[i].name + "'");
    }
  }
  return parts.empty() ? ""
                       : ", and then " + join(parts, " and ") +
                             (parts.size() == 1 ? " runs again" : " run again");
}

/// With the pod's own name for the container.
std::string textOf(const model::Model& model, const model::Step& step, const History& history) {
  std::string text = step.text;
  const std::optional<std::size_t> i = check::containerOf(model.config(), step);
  if (!i) return text;
  const std::string& name = model.config().pod.containers[*i].name;
  const std::size_t quote = text.find("'" + name + "'");
  if (quote == std::string::npos) return text;
  return text.replace(quote + 1, name.size(), history.shape.containers[*i].name);
}

/// What would confirm a fault that the stream does not state. Empty if it states it.
std::string_view confirmationOf(model::Fault fault, const History& history) {
  using enum model::Fault;
  using model::Reason;
  const auto unless = [](bool stated, std::string_view text) { return stated ? "" : text; };
  if (history.disruptedBy == fault) return "";
  switch (fault) {
    case eviction:
      return unless(showsReason(history, Reason::Evicted),
                    "an event of the pod with the reason Evicted");
    case preemption:
      return unless(showsReason(history, Reason::Preempting),
                    "an event of the pod with the reason Preempting");
    case shutdown:
      return unless(showsReason(history, Reason::Terminated),
                    "the node's Ready condition, with a message that it is shutting down");
    case deadline:
      return unless(showsReason(history, Reason::DeadlineExceeded),
                    "an event of the pod with the reason DeadlineExceeded");
    case rejection:
      return unless(showsReason(history, Reason::Rejected) || showsReason(history, Reason::Evicted),
                    "a warning event of the pod that says why it was not admitted");
    case failedStart:
      return unless(history.showsStartError || showsExit(history, model::Exit::startError),
                    "an event of the pod with the reason Failed");
    case kubeletRestart:
      return "an event of the node with the reason Starting, or the kubelet's log";
    case reboot: return "a new status.nodeInfo.bootID of the node, or its event Rebooted";
    case lostRecords: return "the runtime's log, or `crictl ps -a` without that container";
    case sandboxLoss: return "an event of the pod with the reason SandboxChanged";
    case imageChange:
      return unless(
          history.edits().contains(fault),
          "a metadata.generation above 1, and an event of the pod with the reason Killing");
    case heartbeatGap: return "an event of the pod with the reason NodeNotReady";
    case nodeDeleted: return "a Node of that name that is missing, or newer than the pod";
    default: return "";
  }
}

}  // namespace

bool showsReason(const History& history, model::Reason reason) {
  return anySighting(history, [&](const model::Status& s) { return s.reason == reason; });
}

bool showsExit(const History& history, model::Exit exit) {
  return anySighting(history, [&](const model::Status& s) {
    return ir::anyOf(s.containers, [&](auto& c) { return c.exit == exit || c.last == exit; });
  });
}

std::vector<Cause> causesOf(const model::Model& model, const History& history, const Match& match) {
  std::vector<Cause> causes;
  for (std::size_t i = 0; i < match.steps.size(); ++i) {
    const model::Step& step = model.steps()[match.steps[i]];
    if (!step.fault) continue;
    const std::uint64_t after = history.sightings[match.standing[i]].event;
    const std::uint64_t before = history.sightings[match.standing[i] + 1].event;
    const std::string when =
        after == 0 ? "before event " + std::to_string(before)
                   : "between events " + std::to_string(after) + " and " + std::to_string(before);
    causes.push_back({*step.fault, after, before,
                      when + ", the " + std::string(step.actor) + " " +
                          textOf(model, step, history) + consequences(model, history, match, i),
                      std::string(confirmationOf(*step.fault, history))});
  }
  return causes;
}

}  // namespace podproof::explain
