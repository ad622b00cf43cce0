// Rules about the pod's address, start, node, generation, gates and deletion.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"
#include "support/text.hpp"

namespace podproof::audit {
namespace {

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
    // The address went with the sandbox, and a kubelet that restarts no longer knows it.
    const bool released = address.empty() && step.before.sandboxIsDown();
    report("the address changed after the pod had ended", {},
           step.after.deleting || released ? Severity::note : Severity::warning);
  } else if (address.empty() && step.isTerminal()) {
    const bool sandboxLost = step.any([](const Member& member) {
      return lostWithNode(member.status.state) || member.after.reason == unknownExit ||
             member.after.lastReason == unknownExit;
    });
    report("the pod lost its address as it ended", sandboxLost ? KnownBug() : reportedAs(125370),
           sandboxLost ? Severity::note : Severity::warning);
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

void checkGeneration(Step& step) {
  const PodMemory& before = step.before;
  const PodMemory& after = step.after;
  // 0 is a field that the release, or whoever trimmed the pod, left out.
  if (after.generation == 0) return;
  if (after.generation < before.generation) {
    step.report(Rule::generationConsistent, nullptr,
                generationChange(step, "the generation fell", Severity::error));
  }
  // The status of a mirror pod is that of another object.
  if (after.observedGeneration == 0 || step.now.mirror) return;
  if (after.observedGeneration > after.generation) {
    step.reportState(Rule::generationConsistent, nullptr,
                     generationChange(step, "the status is of a generation that does not exist",
                                      Severity::warning));
  } else if (after.observedGeneration < before.observedGeneration &&
             before.observedGeneration <= before.generation) {
    step.report(
        Rule::generationConsistent, nullptr,
        generationChange(step, "observedGeneration fell: an older status replaced a newer one",
                         Severity::warning));
  }
}

std::string describeScheduling(const PodMemory& pod) {
  return fmt::format("{}, node {}, {}", counted(pod.schedulingGateCount, "scheduling gate"),
                     orNone(pod.nodeName), describePhase(pod));
}

void checkSchedulingGates(Step& step) {
  if (step.now.schedulingGates.empty()) return;
  const auto evidence = [&](const char* message) {
    return Evidence{message, describeScheduling(step.before), describeScheduling(step.after)};
  };
  const bool added = step.after.schedulingGateCount > step.before.schedulingGateCount ||
                     (step.after.schedulingGates & ~step.before.schedulingGates) != 0;
  if (added && !step.isFirst()) {
    step.report(Rule::schedulingGatesRespected, nullptr,
                evidence("a scheduling gate was added, or came back"));
  }
  if (!step.now.nodeName.empty() || step.now.isTrue("PodScheduled")) {
    step.reportState(Rule::schedulingGatesRespected, nullptr,
                     evidence("the pod is bound, but still gated"));
  } else if (step.now.phase == kube::Phase::running ||
             step.any([](const Member& member) { return member.after.listed; })) {
    step.reportState(Rule::schedulingGatesRespected, nullptr,
                     evidence("the pod is gated, but has the status of one that a kubelet runs"));
  }
}

}  // namespace

void checkFields(Step& step) {
  checkGeneration(step);
  checkSchedulingGates(step);
  if (step.isFirst()) return;
  checkAddress(step);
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
