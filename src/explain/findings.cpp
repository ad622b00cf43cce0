#include "explain/findings.hpp"

#include <algorithm>
#include <future>
#include <tuple>

#include "search/parallel.hpp"

namespace podproof::explain {
namespace {

/// More is better.
auto rank(const Explanation& explanation, std::size_t cluster) {
  return std::tuple(explanation.verdict == Verdict::explained,
                    explanation.verdict == Verdict::inconclusive, explanation.event,
                    -std::ssize(explanation.causes), cluster);
}

bool sameSwitches(const model::Cluster& a, const model::Cluster& b) {
  return std::ranges::all_of(model::switchTable(), [&](const model::SwitchInfo& info) {
    return a.has(info.id) == b.has(info.id);
  });
}

}  // namespace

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

Findings explainAll(const std::vector<History>& histories,
                    const std::vector<model::Cluster>& clusters, const Options& options,
                    ir::Limits limits) {
  Findings findings{clusters, options};
  for (const History& history : histories)
    findings.pods.push_back({&history, std::vector(clusters.size(), Verdict::inconclusive)});
  const unsigned threads = search::threadCount(limits.threads);
  // The matcher's own lists take about a quarter as much as its store.
  limits.memory =
      limits.bytes() / threads / 5 * 4;

  Explainer explainer(options);
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> states = 0;
  const auto work = [&](bool reports) {
    // Newest first: with little time, those are the likelier ones.
    for (std::size_t item = next++; item < clusters.size() * histories.size(); item = next++) {
      const std::size_t cluster = clusters.size() - 1 - item / histories.size();
      if (cluster > 0 && sameSwitches(clusters[cluster], clusters[cluster - 1])) continue;
      PodFinding& pod = findings.pods[item % histories.size()];
      Explanation explanation = explainer.explain(*pod.history, clusters[cluster], limits);
      states += explanation.states;
      if (reports && limits.progress) limits.progress(item % histories.size() + 1, states);

      const std::lock_guard lock(mutex);
      for (std::size_t same = cluster;
           same < clusters.size() && sameSwitches(clusters[same], clusters[cluster]); ++same) {
        pod.verdicts[same] = explanation.verdict;
      }
      if (!pod.explanation.model ||
          rank(explanation, cluster) > rank(pod.explanation, pod.cluster)) {
        pod.explanation = std::move(explanation);
        pod.cluster = cluster;
      }
    }
  };
  std::vector<std::future<void>> others;
  for (unsigned thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async, work, false));
  work(true);
  for (std::future<void>& other : others) other.get();
  return findings;
}

}  // namespace podproof::explain
