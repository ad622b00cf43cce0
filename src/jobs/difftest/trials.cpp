#include "jobs/difftest/trials.hpp"

#include <algorithm>

#include "status/protocol/wire.hpp"
#include "support/text.hpp"

namespace podproof::difftest {
namespace {

/// Each makes every step of the judge's search dearer.
constexpr std::size_t mostDeviations = 200;

}  // namespace

Trials::Trials(const Suite& suite, const Machine& machine, Subject& subject, const Options& options,
               const ir::Limits& limits)
    : suite_(suite),
      machine_(machine),
      options_(options),
      limits_(limits),
      walker_(suite, subject, options.abilities),
      tour_(machine.edges),
      transition_(suite.config.pod.containers.size()),
      marks_(machine.labels.size()),
      triedUpTo_(machine.edges.starts) {}

std::vector<Group> Trials::run(SuiteResult& result) {
  Walk walk;
  bool inStep = true;
  for (Walk plan = tour_.next(); inStep && !plan.empty() && !stops(result); plan = tour_.next())
    inStep = begin(plan, walk, result);
  return finish(inStep, result);
}

std::vector<Group> Trials::runBut(const std::function<bool(const ir::Valuation&)>& isOld,
                                  SuiteResult& result) {
  for (std::size_t edge = 0; edge < marks_.size(); ++edge) {
    if (isOld(machine_.transitions[machine_.labels[edge].second])) marks_[edge] = Mark::agrees;
  }
  return finish(false, result);
}

std::vector<ir::Valuation> Trials::tried() const {
  std::vector<ir::Valuation> rows;
  for (std::size_t edge = 0; edge < marks_.size(); ++edge) {
    if (marks_[edge] != Mark::untried)
      rows.push_back(machine_.transitions[machine_.labels[edge].second]);
  }
  return rows;
}

std::vector<Group> Trials::finish(bool done, SuiteResult& result) {
  while (!done && !stops(result)) done = goAround(result);
  result.covered = static_cast<std::size_t>(std::ranges::count(marks_, Mark::agrees));
  result.untried = static_cast<std::size_t>(std::ranges::count(marks_, Mark::untried));
  return std::move(groups_);
}

bool Trials::stops(SuiteResult& result) const {
  if (options_.failsFast && !groups_.empty()) return true;
  if (limits_.progress) limits_.progress(0, result.calls);
  result.cutoff = limits_.expired();
  return result.cutoff != ir::Cutoff::none;
}

Walker::Step Trials::take(std::size_t edge) {
  const auto [pod, row] = machine_.labels[edge];
  ir::fill(transition_, machine_.transitions[row]);
  return walker_.step(pod, transition_);
}

std::string Trials::lastCallName() const {
  return std::string(protocol::callName(walker_.lastCall().kind));
}

std::string Trials::likenessOf(const Difference& difference) const {
  return join({lastCallName(), difference.field, timeless(difference.expected),
               timeless(difference.actual)},
              "\n");
}

bool Trials::extend(Walk& walk, std::size_t edge, SuiteResult& result) {
  ++result.calls;
  walk.push_back(edge);
  const Walker::Step step = take(edge);
  const Mark mark = !step.difference ? Mark::agrees
                    : step.inStep    ? Mark::differsInStep
                                     : Mark::differs;
  if (step.difference && mark > marks_[edge]) note(walk, *step.difference);
  marks_[edge] = std::max(marks_[edge], mark);
  return step.inStep && (!step.difference || !options_.failsFast);
}

bool Trials::begin(const Walk& plan, Walk& walk, SuiteResult& result) {
  ++result.cases;
  walker_.reset();
  walk.clear();
  return std::ranges::all_of(plan, [&](std::size_t edge) { return extend(walk, edge, result); });
}

void Trials::note(const Walk& walk, const Difference& difference) {
  std::string likeness = likenessOf(difference);
  auto group = std::ranges::find(groups_, likeness, &Group::likeness);
  if (group == groups_.end())
    group = groups_.insert(group, {lastCallName(), difference, std::move(likeness), walk});
  if (walk.size() < group->walk.size()) group->walk = walk;
  group->edges.push_back(walk.back());
  if (options_.failsFast) return;
  if (group->effect.deviations.size() < mostDeviations) {
    group->effect.add(walker_.lastEffect(machine_.labels[walk.back()].first, transition_));
  } else {
    group->effect.whole = false;
  }
}

std::optional<std::size_t> Trials::untriedEdgeOf(graph::Vertex vertex) {
  std::size_t& edge = triedUpTo_[vertex];
  const std::size_t end = machine_.edges.starts[vertex + 1];
  while (edge < end && marks_[edge] != Mark::untried) ++edge;
  return edge < end ? std::optional(edge) : std::nullopt;
}

/// Tries what is left, breadth first, by ways on which the subject has kept in step. False if it
/// lost step on such a way after all, so that others have to be found.
bool Trials::goAround(SuiteResult& result) {
  const graph::Adjacency& edges = machine_.edges;
  std::vector<Walk> ways(1);
  std::vector<bool> seen(edges.vertices());
  seen[0] = true;
  bool waysHeld = true;
  Walk walk;
  for (std::size_t next = 0; next < ways.size();) {
    const Walk way = std::move(ways[next++]);
    const graph::Vertex vertex = way.empty() ? 0 : edges.targets[way.back()];
    const auto isOpen = [&] {
      return std::ranges::none_of(way, [&](auto edge) { return marks_[edge] == Mark::differs; });
    };
    while (untriedEdgeOf(vertex) && isOpen()) {
      if (stops(result)) return true;
      if (!begin(way, walk, result)) break;
      for (auto edge = untriedEdgeOf(vertex); edge && extend(walk, *edge, result);)
        edge = untriedEdgeOf(edges.targets[*edge]);
    }
    if (!isOpen()) {
      waysHeld = false;
      continue;
    }
    for (std::size_t edge = edges.starts[vertex]; edge < edges.starts[vertex + 1]; ++edge) {
      if (marks_[edge] == Mark::differs || seen[edges.targets[edge]]) continue;
      seen[edges.targets[edge]] = true;
      ways.emplace_back(way).push_back(edge);
    }
  }
  return waysHeld;
}

/// Whether `walk` comes to the group's difference. If so, it is cut off there.
std::optional<Difference> Trials::repeats(const Group& group, Walk& walk, Mismatch* transcript) {
  walker_.reset();
  if (transcript != nullptr) transcript->lines.push_back(protocol::encode(walker_.lastCall()));
  for (std::size_t i = 0; i < walk.size(); ++i) {
    const Walker::Step step = take(walk[i]);
    if (transcript != nullptr) {
      const model::Call& call = transition_.call;
      const std::size_t pod = machine_.labels[walk[i]].first;
      const std::string owner = suite_.pods.size() > 1 ? suite_.pods[pod].uid + ": " : "";
      transcript->calls.push_back(owner +
                                  (kindOf(call.kind.value()) == walker_.lastCall().kind
                                       ? describeCall(suite_.config, call)
                                       : describeSet(suite_.config, transition_.before, call)));
      transcript->lines.push_back(protocol::encode(walker_.lastCall()));
    }
    // Where the run ends at its first mismatch, any will do that comes sooner.
    if (step.difference && (options_.failsFast || likenessOf(*step.difference) == group.likeness)) {
      walk.resize(i + 1);
      return step.difference;
    }
    if (!step.inStep) break;
  }
  return {};
}

/// Tries the nearest of the edges that may differ, each by its shortest walk. Then leaves calls
/// out, for a subject whose error depends on more than the state that it should have.
Mismatch Trials::shrunk(const Group& group) {
  Walk failing = group.walk;
  std::vector<bool> suspects(marks_.size(), options_.failsFast);
  for (const std::size_t edge : group.edges) suspects[edge] = true;
  const std::size_t reach = tour_.shortestTo(failing.back()).size();
  for (const std::size_t edge : tour_.byDistance()) {
    if (!suspects[edge]) continue;
    Walk walk = tour_.shortestTo(edge);
    if (walk.size() > reach || walk.size() >= failing.size() ||
        limits_.expired() != ir::Cutoff::none)
      break;
    if (repeats(group, walk)) failing = walk;
  }
  while (dropDetour(group, failing)) continue;
  Mismatch mismatch{group.edges.size(), group.call};
  mismatch.difference = repeats(group, failing, &mismatch).value_or(group.difference);
  return mismatch;
}

/// Replaces some first part of the walk by a shorter way there, or leaves out a loop.
bool Trials::dropDetour(const Group& group, Walk& failing) {
  const std::vector<graph::Vertex>& targets = machine_.edges.targets;
  for (std::size_t i = failing.size(); i-- > 0 && limits_.expired() == ir::Cutoff::none;) {
    const auto at = failing.begin() + static_cast<std::ptrdiff_t>(i);
    std::vector<Walk> starts{tour_.shortestTo(*at)};
    if (i + 1 < failing.size() && targets[*at] == (i == 0 ? 0 : targets[*(at - 1)]))
      starts.emplace_back(failing.begin(), at);
    for (Walk& walk : starts) {
      walk.insert(walk.end(), at + 1, failing.end());
      if (walk.size() < failing.size() && repeats(group, walk)) {
        failing = walk;
        return true;
      }
    }
  }
  return false;
}

}  // namespace podproof::difftest
