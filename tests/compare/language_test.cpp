#include "jobs/compare/language.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

namespace podproof::compare {
namespace {

using graph::Vertex;

Machine machineOf(const std::vector<std::uint32_t>& labels,
                  const std::vector<std::vector<Vertex>>& edges) {
  Machine machine{{{0}, {1}, {2}}, labels};
  for (const std::vector<Vertex>& targets : edges) {
    std::ranges::copy(targets, std::back_inserter(machine.edges.targets));
    machine.edges.starts.push_back(machine.edges.targets.size());
  }
  return machine;
}

Machine randomMachine(std::mt19937& random) {
  const std::size_t size = 2 + random() % 7;
  const bool acyclic = random() % 2 == 0;
  std::vector<std::uint32_t> labels(size);
  std::vector<std::vector<Vertex>> edges(size);
  for (std::size_t from = 0; from < size; ++from) {
    labels[from] = from == 0 ? 0 : random() % 3;
    for (std::size_t to = acyclic ? from : 0; to < size; ++to) {
      if (random() % 3 == 0) edges[from].push_back(static_cast<Vertex>(to));
    }
  }
  return machineOf(labels, edges);
}

/// By walking every run.
std::set<Sequence> sequencesOf(const Machine& machine, std::size_t longest) {
  std::set<std::pair<Sequence, Vertex>> seen;
  std::vector<std::pair<Sequence, Vertex>> todo{
      {{machine.label(machine.initial)}, machine.initial}};
  std::set<Sequence> sequences;
  while (!todo.empty()) {
    const auto [sequence, from] = todo.back();
    todo.pop_back();
    if (sequence.size() > longest || !seen.emplace(sequence, from).second) continue;
    sequences.insert(sequence);
    for (const Vertex to : machine.edges.of(from)) {
      todo.emplace_back(sequence, to);
      if (machine.label(to) != sequence.back()) todo.back().first.push_back(machine.label(to));
    }
  }
  return sequences;
}

TEST_CASE("machines with the same changes can still show different sequences") {
  const Machine loops = determinized(machineOf({0, 1}, {{1}, {0}}), {});
  const Machine once = determinized(machineOf({0, 1, 0}, {{1}, {2}, {}}), {});
  CHECK(onlyIn(once, loops, {}).empty());
  CHECK(onlyIn(loops, once, {}) == std::vector<Sequence>{{{0}, {1}, {0}, {1}}});
}

TEST_CASE("when a hidden choice is made does not matter") {
  const Machine early = determinized(machineOf({0, 0, 0, 1, 2}, {{1, 2}, {3}, {4}, {}, {}}), {});
  const Machine late = determinized(machineOf({0, 1, 2}, {{1, 2}, {}, {}}), {});
  CHECK(onlyIn(early, late, {}).empty());
  CHECK(onlyIn(late, early, {}).empty());
}

TEST_CASE("inclusion agrees with walking every run of random machines") {
  constexpr std::size_t longest = 6;
  std::mt19937 random(1);
  int included = 0;
  int parted = 0;
  for (int round = 0; round < 500; ++round) {
    const Machine a = randomMachine(random);
    const Machine b = randomMachine(random);
    const std::set<Sequence> ours = sequencesOf(a, longest);
    const std::set<Sequence> theirs = sequencesOf(b, longest);
    REQUIRE(sequencesOf(shrunk(a, {}), longest) == ours);
    REQUIRE(sequencesOf(determinized(a, {}), longest) == ours);

    std::size_t shortest = longest + 1;
    for (const Sequence& sequence : ours) {
      if (!theirs.contains(sequence)) shortest = std::min(shortest, sequence.size());
    }
    const std::vector<Sequence> found = onlyIn(determinized(a, {}), determinized(b, {}), {});
    REQUIRE(shortest == (found.empty() ? longest + 1 : std::min(longest + 1, found[0].size())));
    for (const Sequence& sequence : found) {
      if (sequence.size() <= longest)
        REQUIRE((ours.contains(sequence) && !theirs.contains(sequence)));
    }
    ++(found.empty() ? included : parted);
  }
  CHECK(included > 50);
  CHECK(parted > 50);
}

}  // namespace
}  // namespace podproof::compare
