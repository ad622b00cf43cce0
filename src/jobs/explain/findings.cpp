#include "jobs/explain/findings.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "engine/search/parallel.hpp"
#include "model/releases/neighbours.hpp"

namespace podproof::explain {
namespace {

/// More is better.
auto rank(const Explanation& explanation, std::size_t cluster) {
  return std::tuple(explanation.verdict == Verdict::explained,
                    explanation.verdict == Verdict::inconclusive, explanation.event,
                    -std::ssize(explanation.causes), cluster);
}

bool sameSwitches(const model::Cluster& a, const model::Cluster& b) {
  return model::switchesBetween(a, b).empty();
}

using Clock = ir::Limits::Clock;

/// A pod and a cluster.
using Item = std::pair<std::size_t, std::size_t>;

/// With little time the likeliest come first: the newest releases, and the simplest pods.
std::vector<Item> itemsOf(const std::vector<History>& histories,
                          const std::vector<model::Cluster>& clusters) {
  std::vector<std::size_t> pods(histories.size());
  std::iota(pods.begin(), pods.end(), 0);
  std::ranges::stable_sort(pods, {},
                           [&](std::size_t pod) { return histories[pod].shape.containers.size(); });
  std::vector<Item> items;
  for (std::size_t cluster = clusters.size(); cluster-- > 0;) {
    if (cluster > 0 && sameSwitches(clusters[cluster], clusters[cluster - 1])) continue;
    for (const std::size_t pod : pods) items.emplace_back(pod, cluster);
  }
  return items;
}

/// Among many pods a few hard ones must not use up the time, but a model has to be built in it.
Clock::duration firstTurn(Clock::duration time, std::size_t items) {
  const Clock::duration share = time / static_cast<Clock::rep>(std::max<std::size_t>(items / 4, 1));
  return std::min(time / 16, std::max<Clock::duration>(share, std::chrono::milliseconds(300)));
}

void note(Findings& findings, const Item& item, Explanation explanation) {
  const std::vector<model::Cluster>& clusters = findings.clusters;
  const std::size_t cluster = item.second;
  PodFinding& pod = findings.pods[item.first];
  for (std::size_t same = cluster;
       same < clusters.size() && sameSwitches(clusters[same], clusters[cluster]); ++same)
    pod.verdicts[same] = explanation.verdict;
  if (pod.cluster == clusters.size() ||
      rank(explanation, cluster) > rank(pod.explanation, pod.cluster)) {
    pod.explanation = std::move(explanation);
    pod.cluster = cluster;
  }
}

}  // namespace

Findings explainAll(const std::vector<History>& histories,
                    const std::vector<model::Cluster>& clusters, const Options& options,
                    ir::Limits limits) {
  Findings findings{clusters, options};
  for (const History& history : histories)
    findings.pods.push_back({history.uid,
                             history.namespaceName,
                             history.name,
                             history.events,
                             std::vector(clusters.size(), Verdict::inconclusive),
                             {},
                             clusters.size()});

  Explainer explainer(options);
  std::mutex mutex;
  std::size_t states = 0;
  // Each item gets a turn, and those that it was too short for a longer one, so none starves.
  std::vector<Item> open = itemsOf(histories, clusters);
  // The threads share the memory, so none is kept idle.
  limits.threads = static_cast<unsigned>(
      std::clamp<std::size_t>(open.size(), 1, search::threadCount(limits.threads)));
  for (Clock::duration turn = firstTurn(limits.deadline - Clock::now(), open.size()); !open.empty();
       turn = std::min(turn, Clock::duration::max() / 4) * 4) {
    std::vector<bool> unfinished(open.size());
    // The many pods of one workload must not each use up a turn on the same search.
    std::set<std::string> tooHard;
    search::inParallel(
        limits.threads, 0, open.size(), [](unsigned) { return true; },
        [&](unsigned thread, std::size_t i) {
          const History& history = histories[open[i].first];
          const model::Cluster& cluster = clusters[open[i].second];
          const std::string question = explainer.questionOf(history, cluster);
          std::unique_lock lock(mutex);
          unfinished[i] = tooHard.contains(question) && limits.expired() == ir::Cutoff::none;
          if (unfinished[i]) return;
          lock.unlock();

          ir::Limits own = limits;
          const Clock::time_point now = Clock::now();
          if (open.size() > limits.threads && turn < limits.deadline - now)
            own.deadline = now + turn;
          Explanation explanation = explainer.explain(history, cluster, own);
          lock.lock();
          states += explanation.states;
          if (thread == 0 && limits.progress) limits.progress(i + 1, states);
          unfinished[i] =
              explanation.cutoff == ir::Cutoff::time && limits.expired() == ir::Cutoff::none;
          if (unfinished[i]) return void(tooHard.insert(question));
          note(findings, open[i], std::move(explanation));
        });
    std::vector<Item> again;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (unfinished[i]) again.push_back(open[i]);
    }
    open = std::move(again);
  }
  return findings;
}

}  // namespace podproof::explain
