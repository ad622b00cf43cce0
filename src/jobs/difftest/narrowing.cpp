#include "jobs/difftest/narrowing.hpp"

#include <array>
#include <set>

#include "jobs/difftest/objects.hpp"

namespace podproof::difftest {
namespace {

/// Decides on the edges of one vertex.
class EdgeFilter {
 public:
  EdgeFilter(const Abilities& abilities, const model::Config& config, bool otherPodSends)
      : abilities_(abilities), m(config), otherPodSends_(otherPodSends) {}

  bool keeps(const Transition& transition) {
    using Kind = protocol::Call::Kind;
    const Kind kind = kindOf(transition.call.kind.value());
    if (abilities_.oneWriter && otherPodSends_ && (kind == Kind::wake || kind == Kind::periodic))
      return false;
    if (kind != Kind::sync || abilities_.has(kind)) return abilities_.has(kind);
    return sets_
        .emplace(ir::flatten(transition.call.pod),
                 ir::flatten(generatedBy(m, transition.before, transition.call)))
        .second;
  }

 private:
  const Abilities& abilities_;
  const model::Config& m;
  bool otherPodSends_;
  std::set<std::pair<std::vector<ir::NodeId>, std::vector<ir::NodeId>>> sets_;
};

}  // namespace

Machine narrowedTo(const Abilities& abilities, const model::Config& config, Machine machine) {
  if (abilities.missingCalls.empty() && !abilities.oneWriter) return machine;
  struct Reached {
    graph::Vertex vertex = 0;
    std::array<bool, 2> sends{};
  };
  Machine narrow{.transitions = std::move(machine.transitions), .modelStates = machine.modelStates};
  std::vector<Reached> reached(1);
  std::vector<graph::Vertex> numbers(machine.edges.vertices(), graph::noVertex);
  numbers[0] = 0;
  Transition transition(config.pod.containers.size());
  for (std::size_t next = 0; next < reached.size();) {
    const auto [vertex, sends] = reached[next++];
    std::array filters{EdgeFilter(abilities, config, sends[1]),
                       EdgeFilter(abilities, config, sends[0])};
    for (std::size_t edge = machine.edges.starts[vertex]; edge < machine.edges.starts[vertex + 1];
         ++edge) {
      const auto [pod, row] = machine.labels[edge];
      ir::fill(transition, narrow.transitions[row]);
      if (!filters[pod].keeps(transition)) continue;
      const graph::Vertex target = machine.edges.targets[edge];
      if (numbers[target] == graph::noVertex) {
        numbers[target] = static_cast<graph::Vertex>(reached.size());
        reached.push_back({target, sends});
        reached.back().sends[pod] =
            transition.after.writer.awaiting.value() != model::Request::none;
      }
      narrow.labels.push_back(machine.labels[edge]);
      narrow.edges.targets.push_back(numbers[target]);
    }
    narrow.edges.starts.push_back(narrow.labels.size());
  }
  return narrow;
}

}  // namespace podproof::difftest
