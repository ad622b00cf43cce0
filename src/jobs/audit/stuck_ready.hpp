#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "jobs/audit/step.hpp"

namespace podproof::audit {

/// The rule ready-converges, the only one that looks at more than one pod. Ready rightly stays
/// False while a node is unreachable, and a stuck pod has no events. So the other pods of the node
/// have to show that its kubelet is back, and how much time has passed since.
class StuckReady {
 public:
  /// Can add findings about other pods to `step`.
  void observe(const std::string& key, Step& step);
  void forget(const std::string& key, const std::string& nodeName);

 private:
  struct Suspect {
    /// At the event that made it unready.
    Finding finding;
    /// When its kubelet was first seen at work after that; 0 until then.
    kube::Time kubeletBack = 0;
  };
  struct Node {
    kube::Time clock = 0;
    std::map<std::string, Suspect> suspects;
  };

  static void advance(Node& node, const std::string& key, Step& step);

  /// Only those with suspects.
  std::unordered_map<std::string, Node> nodes_;
};

}  // namespace podproof::audit
