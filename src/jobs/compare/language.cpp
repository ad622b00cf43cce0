#include "jobs/compare/language.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace podproof::compare {
namespace {

using graph::noVertex;
using graph::Vertex;
using Subset = std::vector<Vertex>;

/// `seeds` and all that hidden steps lead to, sorted. `marked` is all false before and after.
Subset closure(const Machine& machine, const Subset& seeds, std::vector<bool>& marked) {
  Subset subset;
  const auto add = [&](Vertex vertex) {
    if (!marked[vertex]) subset.push_back(vertex);
    marked[vertex] = true;
  };
  std::ranges::for_each(seeds, add);
  for (std::size_t done = 0; done < subset.size();) {
    const Vertex from = subset[done++];
    for (const Vertex to : machine.edges.of(from)) {
      if (machine.labelOf[to] == machine.labelOf[from]) add(to);
    }
  }
  for (const Vertex vertex : subset) marked[vertex] = false;
  std::ranges::sort(subset);
  return subset;
}

Vertex follow(const Machine& machine, Vertex from, const Label& label) {
  for (const Vertex to : machine.edges.of(from)) {
    if (machine.label(to) == label) return to;
  }
  return noVertex;
}

}  // namespace

void stopAtLimits(const ir::Limits& limits, std::size_t bytes) {
  if (const ir::Cutoff cause = limits.expired(); cause != ir::Cutoff::none) throw CutOff{cause};
  if (bytes > limits.bytes()) throw CutOff{ir::Cutoff::memory};
}

Machine relabelled(Machine machine, const Projection& project) {
  std::vector<Label> images(machine.labels.size());
  std::ranges::transform(machine.labels, images.begin(), project);
  const std::set<Label> distinct(images.begin(), images.end());
  machine.labels.assign(distinct.begin(), distinct.end());
  std::vector<std::uint32_t> places(images.size());
  std::ranges::transform(images, places.begin(), [&](const Label& image) {
    return std::ranges::lower_bound(machine.labels, image) - machine.labels.begin();
  });
  for (std::uint32_t& label : machine.labelOf) label = places[label];
  return machine;
}

Sequence projected(const Sequence& sequence, const Projection& project) {
  Sequence image(sequence.size());
  std::ranges::transform(sequence, image.begin(), project);
  image.erase(std::unique(image.begin(), image.end()), image.end());
  return image;
}

Machine determinized(const Machine& original, const ir::Limits& limits) {
  const Machine machine = shrunk(original, limits);
  Machine result{machine.labels};
  std::map<Subset, Vertex> vertices;
  std::vector<const Subset*> subsets;
  std::vector<bool> marked(machine.labelOf.size());
  std::size_t held = machine.edges.targets.size();
  const auto vertexOf = [&](const Subset& seeds) {
    const auto [entry, added] =
        vertices.try_emplace(closure(machine, seeds, marked), static_cast<Vertex>(subsets.size()));
    if (added) {
      subsets.push_back(&entry->first);
      result.labelOf.push_back(machine.labelOf[seeds.front()]);
      held += entry->first.capacity();
    }
    return entry->second;
  };

  vertexOf({machine.initial});
  while (result.edges.vertices() < subsets.size()) {
    stopAtLimits(limits, held * sizeof(Vertex));
    std::map<std::uint32_t, Subset> next;
    for (const Vertex from : *subsets[result.edges.vertices()]) {
      for (const Vertex to : machine.edges.of(from)) {
        if (machine.labelOf[to] != machine.labelOf[from]) next[machine.labelOf[to]].push_back(to);
      }
    }
    for (const auto& [label, seeds] : next) result.edges.targets.push_back(vertexOf(seeds));
    result.edges.starts.push_back(result.edges.targets.size());
  }
  return result;
}

bool shows(const Machine& machine, const Sequence& sequence) {
  Vertex at = machine.label(machine.initial) == sequence.front() ? machine.initial : noVertex;
  for (std::size_t i = 1; i < sequence.size() && at != noVertex; ++i)
    at = follow(machine, at, sequence[i]);
  return at != noVertex;
}

std::vector<Sequence> onlyIn(const Machine& one, const Machine& other, const ir::Limits& limits) {
  if (one.label(one.initial) != other.label(other.initial)) return {{one.label(one.initial)}};
  struct Pair {
    Vertex ours;
    Vertex theirs;
    std::size_t parent;
  };
  std::vector<Pair> queue{{one.initial, other.initial, 0}};
  std::set<std::pair<Vertex, Vertex>> seen{{one.initial, other.initial}};
  std::vector<Sequence> found;
  constexpr std::size_t bytesOfPair = 64;
  std::size_t bytesFound = 0;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    stopAtLimits(limits, queue.size() * bytesOfPair + bytesFound);
    for (const Vertex ours : one.edges.of(queue[i].ours)) {
      const Vertex theirs = follow(other, queue[i].theirs, one.label(ours));
      if (theirs != noVertex) {
        if (seen.emplace(ours, theirs).second) queue.push_back({ours, theirs, i});
        continue;
      }
      Sequence& sequence = found.emplace_back(Sequence{one.label(ours)});
      for (std::size_t at = i; at != 0; at = queue[at].parent)
        sequence.push_back(one.label(queue[at].ours));
      sequence.push_back(one.label(one.initial));
      std::ranges::reverse(sequence);
      bytesFound += sequence.size() * (sizeof(Label) + sequence.front().size());
    }
  }
  return found;
}

}  // namespace podproof::compare
