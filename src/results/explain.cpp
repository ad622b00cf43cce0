#include "results/explain.hpp"

#include <span>

#include <map>

namespace podproof::explain {

std::string Difference::label() const {
  static const std::map<std::string, std::string> names{
      {"sandboxReady", "PodReadyToStartContainers"}, {"initialized", "Initialized"},
      {"containersReady", "ContainersReady"},        {"ready", "Ready"},
      {"disruptionTarget", "DisruptionTarget"},      {"allRestarting", "AllContainersRestarting"},
      {"resize.pending", "PodResizePending"},        {"resize.progress", "PodResizeInProgress"}};
  const auto found = names.find(field);
  return found == names.end() ? field : found->second;
}

std::string Explanation::worded(std::string api) const {
  constexpr std::string_view held = "held by a finalizer";
  if (!hasFinalizer && api.starts_with(held)) api.replace(0, held.size(), "being removed");
  return api;
}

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
