// Every pod of a stream against every release in question.
#pragma once

#include "jobs/explain/explainer.hpp"

namespace podproof::explain {

struct PodFinding {
  const History* history = nullptr;
  /// One for each cluster.
  std::vector<Verdict> verdicts;
  /// From the cluster that explains it with the fewest faults, or else gets furthest; the newest of
  /// equals.
  Explanation explanation;
  std::size_t cluster = 0;
};

struct Findings {
  std::vector<model::Cluster> clusters;
  Options options;
  std::vector<PodFinding> pods;

  /// The clusters with this verdict for one pod, or for the whole stream.
  std::vector<bool> having(Verdict verdict, const PodFinding* pod = nullptr) const;
};

/// `clusters` are oldest first.
Findings explainAll(const std::vector<History>& histories,
                    const std::vector<model::Cluster>& clusters, const Options& options,
                    ir::Limits limits);

}  // namespace podproof::explain
