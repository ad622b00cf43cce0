#include "results/explain.hpp"

#include <span>

namespace podproof::explain {

std::vector<bool> Findings::having(Verdict verdict, const PodFinding* pod) const {
  std::vector<bool> found;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    Verdict overall = Verdict::explained;
    for (const PodFinding& one : pod != nullptr ? std::span(pod, 1) : std::span(pods)) {
      if (overall != Verdict::rejected && one.verdicts[i] != Verdict::explained)
        overall = one.verdicts[i];
    }
    found.push_back(overall == verdict);
  }
  return found;
}

}  // namespace podproof::explain
