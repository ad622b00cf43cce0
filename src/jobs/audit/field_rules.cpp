// Rules about the pod's address, size, start, node and deletion.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

std::string orNone(const std::string& text) { return text.empty() ? "none" : text; }

void checkAddress(Step& step) {
  const std::string& address = step.now.podIP;
  if (step.before.podIP.empty() || address == step.before.podIP) return;
  // Losing the whole status is another rule's finding.
  if (step.now.containerStatuses.empty()) return;
  const auto report = [&](const char* message, KnownBug bug, Severity severity) {
    step.report(Rule::podIpStable, nullptr,
                {message, "podIP " + step.before.podIP, "podIP " + orNone(address), bug, severity});
  };
  if (step.any(&Member::keepsRunning) && !step.after.deleting) {
    report("the address changed while a container kept running", {}, Severity::warning);
  } else if (kube::isTerminal(step.before.phase)) {
    report("the address changed after the pod had ended", {},
           step.after.deleting ? Severity::note : Severity::warning);
  } else if (address.empty() && step.isTerminal()) {
    const bool sandboxLost = step.any([](const Member& member) {
      return lostWithNode(member.status.state) || member.after.reason == unknownExit ||
             member.after.lastReason == unknownExit;
    });
    report("the pod lost its address as it ended", sandboxLost ? KnownBug() : reportedAs(125370),
           sandboxLost ? Severity::note : Severity::warning);
  }
}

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

void checkResize(Step& step) {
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
    const bool owed = step.any([](const Member& member) {
      return member.role != Role::init &&
             member.before.actualResources != member.before.wantedResources;
    });
    if (!owed) {
      reportResize(step, nullptr, "a resize began, though the resources matched the spec",
                   reportedAs(128993));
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

std::string describeDeletion(const PodMemory& pod) {
  if (!pod.deleting) return "not deleted";
  return pod.gracePeriod ? fmt::format("deleted with {} s of grace", *pod.gracePeriod)
                         : "deleted with no grace period";
}

void checkDeletion(Step& step) {
  const PodMemory& before = step.before;
  const PodMemory& after = step.after;
  const bool graceGrew =
      before.gracePeriod && (!after.gracePeriod || after.gracePeriod > before.gracePeriod);
  if (!before.deleting || (after.deleting && !graceGrew)) return;
  step.report(Rule::deletionIrreversible, nullptr,
              {"the pod's deletion was undone or put off", describeDeletion(before),
               describeDeletion(after)});
}

}  // namespace

void checkFields(Step& step) {
  if (step.isFirst()) return;
  checkAddress(step);
  checkResize(step);
  checkDeletion(step);
  if (const kube::Time start = step.before.startTime;
      start != 0 && step.now.startTime != 0 && step.now.startTime != start && !step.now.mirror) {
    step.report(Rule::kubeletRestartPreservesStatus, nullptr,
                {"the pod's startTime changed", kube::formatTime(start),
                 kube::formatTime(step.now.startTime)});
  }
  if (!step.before.nodeName.empty() && step.now.nodeName != step.before.nodeName) {
    step.report(Rule::nodeNameImmutable, nullptr,
                {"the pod's node changed", step.before.nodeName, orNone(step.now.nodeName)});
  }
}

}  // namespace podproof::audit
