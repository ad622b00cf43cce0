// Rules about a change of the spec, or an eviction, that is not carried out.
#include <fmt/core.h>

#include "bridge/pod_status.hpp"
#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

using kube::Time;

Severity severityOfSilence(const Step& step) {
  return kubeletShouldAnswer(step) ? Severity::warning : Severity::note;
}

// The status's own `image` is no evidence: a runtime gives any tag that it has for the digest.
void checkImage(Step& step, const Member& member) {
  if (!member.serves() || !member.running() || member.after.imageOfRun == member.after.image)
    return;
  const Time waited =
      overdue(step, Rule::imageEventuallyApplied, &member, {.allowed = patienceToStop(step.now)});
  if (waited == 0) return;
  step.report(
      Rule::imageEventuallyApplied, &member,
      stateChange(
          member,
          fmt::format("the image was changed {} ago, but the old container is still shown running",
                      describeDuration(waited)),
          {}, severityOfSilence(step)));
}

void checkObserved(Step& step) {
  const kube::Event& pod = step.now;
  if (pod.observedGeneration <= 0 || pod.observedGeneration >= pod.generation ||
      pod.nodeName.empty() || pod.mirror)
    return;
  const Time waited = overdue(step, Rule::generationEventuallyObserved, nullptr,
                              {.progress = static_cast<std::uint64_t>(pod.observedGeneration),
                               .allowed = patienceToStop(pod)});
  if (waited == 0) return;
  step.report(
      Rule::generationEventuallyObserved, nullptr,
      generationChange(
          step, fmt::format("the status has been behind the spec for {}", describeDuration(waited)),
          severityOfSilence(step)));
}

void checkDisruption(Step& step) {
  const auto report = [&](std::string message) {
    const auto describe = [](const PodMemory& pod) {
      return fmt::format("{}, {}", pod.disrupted ? "DisruptionTarget" : "no DisruptionTarget",
                         pod.deleting ? "deleted" : "not deleted");
    };
    step.report(Rule::disruptionTargetAccurate, nullptr,
                {std::move(message), describe(step.before), describe(step.after)});
  };
  if (!step.after.disrupted) {
    if (step.before.disrupted && step.before.deleting)
      report("the condition was lost while the pod was being deleted");
    return;
  }
  if (step.after.deleting || step.isTerminal()) return;
  // The disruption controller takes it back after 2 minutes.
  const kube::Condition& target = *step.now.condition(bridge::disruptionType);
  if (const Time waited = overdue(
          step, Rule::disruptionTargetAccurate, nullptr,
          {static_cast<std::uint64_t>(target.lastTransitionTime), target.lastTransitionTime})) {
    report(fmt::format(
        "the pod was marked for disruption ({}) {} ago, but is neither deleted nor ended",
        orNone(target.reason), describeDuration(waited)));
  }
}

}  // namespace

void checkRequests(Step& step) {
  checkDisruption(step);
  if (!step.isLive()) return;
  checkObserved(step);
  for (const Member& member : step.members) checkImage(step, member);
}

}  // namespace podproof::audit
