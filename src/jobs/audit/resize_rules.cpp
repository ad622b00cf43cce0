// Rules about resizing in place.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

std::string describeSize(const kube::Resources& resources) {
  return fmt::format("cpu {}/{}, memory {}/{}", orNone(resources.cpuRequest),
                     orNone(resources.cpuLimit), orNone(resources.memoryRequest),
                     orNone(resources.memoryLimit));
}

/// Kubelets without in-place resize report no resources.
bool showsWantedSize(const ContainerMemory& container) {
  return container.actualResources != 0 && container.actualResources == container.wantedResources;
}

bool showsOtherSize(const ContainerMemory& container) {
  return container.actualResources != 0 && !showsWantedSize(container);
}

void reportResize(Step& step, const Member* member, const char* message, KnownBug bug = {}) {
  const auto state = [](const PodMemory& pod) {
    return pod.resizing ? "resizing" : "not resizing";
  };
  std::string after = state(step.after);
  if (member != nullptr) {
    after +=
        fmt::format("; requests/limits are {}, the spec has {}",
                    describeSize(member->status.resources), describeSize(member->spec.resources));
  }
  step.report(Rule::resizeStatusAccurate, member, {message, state(step.before), after, bug});
}

void checkResizeTransition(Step& step) {
  const bool specChanged = step.any([](const Member& member) {
    return member.before.wantedResources != member.after.wantedResources;
  });
  // Containers inherit a limit of the whole pod, and then never match their own spec.
  if (specChanged || step.now.resources != kube::Resources()) return;

  if (const Member* reverted = step.find([](const Member& member) {
        return member.keepsRunning() && showsWantedSize(member.before) &&
               showsOtherSize(member.after);
      })) {
    reportResize(step, reverted, "the resources matched the spec, and no longer do",
                 reportedAs(128993));
  } else if (step.after.resizing && !step.before.resizing) {
    // A change that was taken back can reach the kubelet all the same.
    const bool owed = step.after.observedGeneration > step.before.observedGeneration ||
                      step.any([](const Member& member) {
                        return !member.wasTerminated() &&
                               member.before.actualResources != member.before.wantedResources;
                      });
    if (!owed) {
      reportResize(step, nullptr, "a resize began, though the resources matched the spec",
                   reportedAs(step.now.resize.empty() ? 132851 : 128993));
    }
  } else if (step.before.resizing && !step.after.resizing && !step.after.deleting) {
    const bool resized = step.any([](const Member& member) {
      return member.after.actualResources != member.before.actualResources;
    });
    const Member* wrong = step.find(
        [](const Member& member) { return member.keepsRunning() && showsOtherSize(member.after); });
    if (wrong != nullptr && !resized) {
      reportResize(step, wrong, "the resize is shown as finished, but nothing was resized");
    }
  }
}

void checkStalled(Step& step) {
  const kube::Event& pod = step.now;
  const kube::Condition* shown = pod.condition("PodResizeInProgress");
  const bool inProgress = shown != nullptr && shown->isTrue;
  if (!inProgress) shown = pod.condition("PodResizePending");
  if (shown != nullptr && !shown->isTrue) shown = nullptr;
  // Deferred, Infeasible and Error say what the resize waits for.
  const bool explained = shown != nullptr ? !inProgress || !shown->reason.empty()
                                          : pod.resize != "InProgress" && pod.resize != "Proposed";
  std::uint64_t request =
      std::uint64_t{explained} + 2 * std::uint64_t{inProgress || pod.resize == "InProgress"};
  for (const Member& member : step.members) {
    if (!member.isEphemeral()) request = request * 31 + member.after.wantedResources;
  }
  const kube::Time waited =
      overdue(step, Rule::eventuallyResized, nullptr,
              {.progress = request,
               .began = shown != nullptr ? shown->lastTransitionTime : pod.statusWrittenAt,
               .allowed = patienceToStop(pod)});
  if (waited == 0) return;

  std::string state = shown != nullptr ? shown->type : pod.resize;
  if (shown != nullptr && !shown->reason.empty()) state += fmt::format(" ({})", shown->reason);
  const bool stuck = !explained && kubeletShouldAnswer(step);
  step.report(
      Rule::eventuallyResized, nullptr,
      {fmt::format("the resize has not finished for {}", describeDuration(waited)),
       step.before.resizing ? "resizing" : "not resizing", std::move(state),
       stuck ? reportedAs(125559) : KnownBug(), stuck ? Severity::warning : Severity::note});
}

// Only a change that was seen counts, because a runtime rounds what it is given.
void checkUnanswered(Step& step, const Member& member) {
  const bool asked = member.before.wantedResources != member.after.wantedResources ||
                     isWaiting(step, Rule::eventuallyResized, member);
  if (!asked || !member.keepsRunning() || !showsOtherSize(member.after) ||
      member.after.actualResources != member.before.actualResources) {
    return;
  }
  const kube::Time waited =
      overdue(step, Rule::eventuallyResized, &member, {.progress = member.after.wantedResources});
  if (waited == 0) return;
  step.report(
      Rule::eventuallyResized, &member,
      {fmt::format("the spec's resources changed {} ago, and the status shows no resize",
                   describeDuration(waited)),
       "",
       fmt::format("requests/limits are {}, the spec has {}", describeSize(member.status.resources),
                   describeSize(member.spec.resources)),
       {},
       Severity::note});
}

}  // namespace

void checkResize(Step& step) {
  if (!step.isFirst()) checkResizeTransition(step);
  if (!step.isLive()) return;
  if (step.after.resizing) return checkStalled(step);
  for (const Member& member : step.members) checkUnanswered(step, member);
}

}  // namespace podproof::audit
