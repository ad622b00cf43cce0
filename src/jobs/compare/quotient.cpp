// Branching bisimulation in one pass: where the graph has no cycle, the classes of a vertex's
// successors are final before its own is chosen. On a visible cycle, fewer vertices merge.
#include <algorithm>
#include <map>

#include "jobs/compare/language.hpp"

namespace podproof::compare {
namespace {

using graph::noVertex;
using graph::Vertex;

std::vector<Vertex> hiddenComponents(const Machine& machine) {
  graph::Adjacency hidden;
  for (Vertex from = 0; from < machine.edges.vertices(); ++from) {
    for (const Vertex to : machine.edges.of(from)) {
      if (machine.labelOf[to] == machine.labelOf[from]) hidden.targets.push_back(to);
    }
    hidden.starts.push_back(hidden.targets.size());
  }
  return graph::strongComponents(hidden);
}

class Classes {
 public:
  Vertex add(std::uint32_t label, std::vector<Vertex> successors = {}) {
    classes_.emplace_back(label, std::move(successors));
    return static_cast<Vertex>(classes_.size() - 1);
  }

  void define(Vertex added, std::vector<Vertex> successors) {
    classes_[added].second = std::move(successors);
  }

  /// `successors` are sorted and distinct.
  Vertex find(std::uint32_t label, const std::vector<Vertex>& successors) {
    for (const Vertex next : successors) {
      const auto isOffered = [&](Vertex other) {
        return other == next || std::ranges::binary_search(classes_[next].second, other);
      };
      // A hidden step that gives up nothing.
      if (classes_[next].first == label && std::ranges::all_of(successors, isOffered)) return next;
    }
    const auto [entry, added] = index_.try_emplace({label, successors});
    if (added) entry->second = add(label, successors);
    return entry->second;
  }

  void addTo(Machine& machine) const {
    for (const auto& [label, successors] : classes_) {
      machine.labelOf.push_back(label);
      std::ranges::copy(successors, std::back_inserter(machine.edges.targets));
      machine.edges.starts.push_back(machine.edges.targets.size());
    }
  }

 private:
  using Signature = std::pair<std::uint32_t, std::vector<Vertex>>;
  std::vector<Signature> classes_;
  std::map<Signature, Vertex> index_;
};

}  // namespace

Machine shrunk(const Machine& machine, const ir::Limits& limits) {
  const std::vector<Vertex> groupOf = hiddenComponents(machine);
  const graph::Adjacency groups = graph::groupBy(groupOf);
  stopAtLimits(limits, 2 * machine.edges.targets.size() * sizeof(Vertex));
  // Components are numbered successors first. Any other order would only merge less.
  const std::vector<Vertex> rank = graph::strongComponents(machine.edges);
  std::vector<std::pair<Vertex, Vertex>> order;
  order.reserve(groups.vertices());
  for (Vertex group = 0; group < groups.vertices(); ++group)
    order.emplace_back(rank[groups.of(group).front()], group);
  std::ranges::sort(order);

  Classes classes;
  std::vector<Vertex> classOf(groups.vertices(), noVertex);
  std::vector<Vertex> successors;
  for (const auto& [ignored, group] : order) {
    if (group % 4096 == 0) stopAtLimits(limits, 0);
    successors.clear();
    for (const Vertex from : groups.of(group)) {
      for (const Vertex to : machine.edges.of(from)) {
        if (groupOf[to] == group) continue;
        Vertex& next = classOf[groupOf[to]];
        if (next == noVertex) next = classes.add(machine.labelOf[to]);
        successors.push_back(next);
      }
    }
    std::ranges::sort(successors);
    successors.erase(std::unique(successors.begin(), successors.end()), successors.end());
    if (classOf[group] == noVertex) {
      classOf[group] = classes.find(machine.labelOf[groups.of(group).front()], successors);
    } else {
      classes.define(classOf[group], successors);
    }
  }
  Machine result{machine.labels};
  classes.addTo(result);
  result.initial = classOf[groupOf[machine.initial]];
  return result;
}

}  // namespace podproof::compare
