#include "jobs/audit/stuck_ready.hpp"

#include <fmt/core.h>

namespace podproof::audit {
namespace {

using kube::Time;

/// The kubelet compares every pod's status with its own each 10 s.
constexpr Time patienceWithKubelet = 60;
/// By default the pods of an unreachable node are deleted after 5 minutes.
constexpr Time patienceWithNode = 600;
/// Kubelets run 110 pods by default. This bounds the work for each event.
constexpr std::size_t mostSuspectsOfNode = 1000;

bool isSuspect(const Step& step) {
  const PodMemory& pod = step.after;
  return pod.nodeSeemsLost() && !pod.deleting && pod.phase == kube::Phase::running &&
         step.now.type != kube::EventType::deleted;
}

bool kubeletWrote(const Step& step) {
  if (step.isFirst() || step.followsGap()) return false;
  return (step.after.ready() && !step.before.ready()) || step.any([](const Member& member) {
    return member.before.kind != member.after.kind || member.before.ready() != member.after.ready();
  });
}

}  // namespace

void StuckReady::observe(const std::string& key, Step& step) {
  const std::string& nodeName = step.now.nodeName;
  const bool suspect = isSuspect(step);
  if (!suspect && nodes_.empty()) return;
  if (const auto node = nodes_.find(nodeName); node != nodes_.end()) {
    advance(node->second, key, step);
  }
  if (!suspect) return forget(key, step.before.nodeName);

  // The flag says that the pod is, or has been, watched for this spell of unreadiness.
  step.after.broken.add(Rule::readyConverges);
  if (step.before.broken.has(Rule::readyConverges)) return;
  Node& node = nodes_[nodeName];
  node.clock = std::max(node.clock, step.after.clock);
  if (node.suspects.size() == mostSuspectsOfNode) return;
  node.suspects[key] = {
      step.draft(Rule::readyConverges, nullptr,
                 {"", describeReadiness(step.before), describeReadiness(step.after),
                  fixedBy(model::Switch::getPodsStaticOnly)})};
}

void StuckReady::advance(Node& node, const std::string& key, Step& step) {
  node.clock = std::max(node.clock, step.after.clock);
  // Without managedFields a write can be much later than the node's clock, which would make the
  // wait seem longer. That risk is taken only with kubelets that may have the known defect.
  const bool dated = step.now.writtenAt != 0 || step.after.clock > step.before.clock ||
                     !step.surelyHas(model::Switch::getPodsStaticOnly);
  const bool kubeletIsBack = dated && kubeletWrote(step);
  for (auto entry = node.suspects.begin(); entry != node.suspects.end();) {
    auto& [finding, kubeletBack] = entry->second;
    if (kubeletIsBack && kubeletBack == 0) kubeletBack = node.clock;
    const Time unready = step.after.clock - finding.time;
    if (kubeletBack != 0 && node.clock - kubeletBack > patienceWithKubelet) {
      finding.message =
          fmt::format("Ready stayed False for {} after the node's kubelet was seen at work again",
                      describeDuration(node.clock - kubeletBack));
    } else if (entry->first == key && isSuspect(step) && unready > patienceWithNode) {
      finding.message =
          fmt::format("Ready has stayed False for {}: it is stuck, or the node is lost",
                      describeDuration(unready));
      finding.event = step.now.number;
      finding.file = step.now.file;
      finding.line = step.now.line;
      finding.time = step.after.clock;
    } else {
      ++entry;
      continue;
    }
    step.findings.push_back(std::move(finding));
    entry = node.suspects.erase(entry);
  }
}

void StuckReady::forget(const std::string& key, const std::string& nodeName) {
  const auto node = nodes_.find(nodeName);
  if (node == nodes_.end()) return;
  node->second.suspects.erase(key);
  if (node->second.suspects.empty()) nodes_.erase(node);
}

}  // namespace podproof::audit
