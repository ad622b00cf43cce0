#include "engine/search/liveness.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <stdexcept>
#include <unordered_map>

#include "engine/graph/components.hpp"
#include "engine/search/parallel.hpp"

namespace podproof::search {
namespace {

using graph::Vertex;
constexpr Vertex outside = graph::noVertex;

/// The states where the condition holds, and the edges that leave them, in the order of actions.
struct Region {
  std::vector<StateId> states;
  /// An edge to a state without the condition leads to `outside`.
  graph::Adjacency edges;
  std::vector<std::uint16_t> actions;
};

ir::Cutoff findStates(const Space& space, ir::NodeId condition, Region& region,
                      std::vector<Vertex>& vertexOf) {
  vertexOf.assign(space.store().idLimit(), outside);
  const Kernel test(space.system(), {}, std::vector{condition});
  const ir::Cutoff cutoff =
      space.sweep(test, space.blocks(), [&](unsigned, const Block& block, Batch& batch) {
        for (const std::uint8_t lane : batch.where(0)) vertexOf[block.first + lane] = 0;
      });
  for (StateId id = 0; id < vertexOf.size(); ++id) {
    if (vertexOf[id] == outside) continue;
    vertexOf[id] = static_cast<Vertex>(region.states.size());
    region.states.push_back(id);
  }
  return cutoff;
}

/// The edges of one batch of the region's states.
struct Piece {
  std::array<std::uint32_t, batchSize + 1> starts{};
  std::vector<Vertex> targets;
  std::vector<std::uint16_t> actions;
};

void expandPiece(const CodedStore& store, std::span<const StateId> states,
                 const std::vector<Vertex>& vertexOf, Batch& batch, Piece& piece) {
  std::vector<Word> rows(states.size() * store.words());
  for (std::size_t lane = 0; lane < states.size(); ++lane) {
    store.read({states[lane], 1}, &rows[lane * store.words()]);
  }
  batch.load(rows.data(), states.size());
  batch.expand();
  std::vector<StateId> ids(batch.rows());
  if (!ids.empty()) store.find(batch.row(0), ids.size(), ids.data());

  piece.starts.fill(0);
  for (std::size_t row = 0; row < ids.size(); ++row) ++piece.starts[batch.laneOf(row) + 1];
  for (std::size_t lane = 0; lane < batchSize; ++lane) piece.starts[lane + 1] += piece.starts[lane];
  piece.targets.resize(ids.size());
  piece.actions.resize(ids.size());
  auto next = piece.starts;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::uint32_t place = next[batch.laneOf(row)]++;
    piece.targets[place] = vertexOf[ids[row]];
    piece.actions[place] = static_cast<std::uint16_t>(batch.ruleOf(row));
  }
}

ir::Cutoff buildRegion(const Space& space, ir::NodeId condition, Region& region) {
  std::vector<Vertex> vertexOf;
  ir::Cutoff cutoff = findStates(space, condition, region, vertexOf);
  const ir::Limits& limits = space.limits();
  const std::size_t total = region.states.size();
  std::vector<Batch> batches(limits.threads, Batch(space.kernel()));
  std::vector<Piece> pieces(512);
  region.edges.starts = {0};
  for (std::size_t base = 0; base < total && cutoff == ir::Cutoff::none;) {
    const std::size_t count = std::min(pieces.size(), (total - base + batchSize - 1) / batchSize);
    const auto statesOf = [&, base](std::size_t piece) {
      const std::size_t first = base + piece * batchSize;
      return std::span(region.states).subspan(first, std::min(batchSize, total - first));
    };
    inParallel(
        limits.threads, 0, count, [](unsigned) { return true; },
        [&](unsigned thread, std::size_t piece) {
          expandPiece(space.store(), statesOf(piece), vertexOf, batches[thread], pieces[piece]);
        });
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<Vertex>& targets = region.edges.targets;
      for (std::size_t lane = 1; lane <= statesOf(i).size(); ++lane) {
        region.edges.starts.push_back(targets.size() + pieces[i].starts[lane]);
      }
      targets.insert(targets.end(), pieces[i].targets.begin(), pieces[i].targets.end());
      region.actions.insert(region.actions.end(), pieces[i].actions.begin(),
                            pieces[i].actions.end());
    }
    base += count * batchSize;

    // What the region, its growth and the search for components will take.
    const std::size_t bytes = 4 * vertexOf.size() + 48 * total + 14 * region.actions.size();
    cutoff = space.store().bytes() + bytes > limits.memory ? ir::Cutoff::memory : limits.expired();
    if (limits.progress) limits.progress(space.depth(), space.store().size());
  }
  return cutoff;
}

class FairComponents {
 public:
  FairComponents(const ir::System& system, const Region& region)
      : system_(system), region_(region), component_(graph::strongComponents(region.edges)) {
    for (const ir::Action& action : system.actions) {
      first_.push_back(action.joined ? first_.back() : static_cast<std::uint16_t>(first_.size()));
      ways_.push_back(0);
      ++ways_[first_.back()];
    }
  }

  /// For each vertex, whether its component is fair.
  std::vector<bool> fairVertices() const {
    const graph::Adjacency members = graph::groupBy(component_);
    std::vector<bool> fair(component_.size());
    std::vector<std::uint16_t> owed;
    for (Vertex group = 0; group + 1 < members.starts.size(); ++group) {
      const std::span<const Vertex> vertices = members.of(group);
      owe(vertices.front(), owed);
      for (std::size_t i = 0; i < vertices.size() && !owed.empty(); ++i) {
        std::erase_if(owed, [&](std::uint16_t action) { return settles(vertices[i], action); });
      }
      for (const Vertex vertex : vertices) fair[vertex] = owed.empty();
    }
    return fair;
  }

  /// A walk from `entry` back to it that settles every fair action.
  std::vector<std::uint32_t> cycleFrom(Vertex entry) const {
    std::vector<std::uint16_t> owed;
    owe(entry, owed);
    std::erase_if(owed, [&](std::uint16_t action) { return !edgeOf(entry, action); });
    std::vector<std::uint32_t> walk;
    Vertex at = entry;
    const auto follow = [&](std::size_t edge) {
      walk.push_back(region_.actions[edge]);
      at = region_.edges.targets[edge];
      std::erase_if(owed, [&](std::uint16_t action) {
        return action == first_[walk.back()] || !edgeOf(at, action);
      });
    };
    while (!owed.empty()) {
      const std::uint16_t action = owed.front();
      for (const std::size_t edge :
           shortestWalk(at, [&](Vertex v) { return settles(v, action); })) {
        follow(edge);
      }
      if (!owed.empty() && owed.front() == action) follow(edgeOf(at, action).value());
    }
    for (const std::size_t edge : shortestWalk(at, [&](Vertex v) { return v == entry; }))
      follow(edge);
    return walk;
  }

 private:
  /// The fair actions that would change the state.
  void owe(Vertex vertex, std::vector<std::uint16_t>& owed) const {
    owed.clear();
    const auto& starts = region_.edges.starts;
    for (std::size_t edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
      const std::uint16_t action = region_.actions[edge];
      if (system_.actions[action].fair && first_[action] == action) owed.push_back(action);
    }
  }

  /// If every way of the action changes the state: its edge, by choice one that stays inside.
  std::optional<std::size_t> edgeOf(Vertex vertex, std::uint16_t action) const {
    const auto& starts = region_.edges.starts;
    std::optional<std::size_t> found;
    std::size_t ways = 0;
    for (std::size_t edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
      if (first_[region_.actions[edge]] != action) continue;
      if (++ways == 1 || staysInside(vertex, edge)) found = edge;
    }
    return ways == ways_[action] ? found : std::nullopt;
  }

  bool staysInside(Vertex vertex, std::size_t edge) const {
    const Vertex target = region_.edges.targets[edge];
    return target != outside && component_[target] == component_[vertex];
  }

  bool settles(Vertex vertex, std::uint16_t action) const {
    const std::optional<std::size_t> edge = edgeOf(vertex, action);
    return !edge || staysInside(vertex, *edge);
  }

  /// The edges to the nearest vertex of the component that is `wanted`.
  std::vector<std::size_t> shortestWalk(Vertex from,
                                        const std::function<bool(Vertex)>& wanted) const {
    std::unordered_map<Vertex, std::pair<Vertex, std::size_t>> parent{{from, {}}};
    std::deque<Vertex> queue{from};
    for (; !wanted(queue.front()); queue.pop_front()) {
      const Vertex vertex = queue.front();
      const auto& starts = region_.edges.starts;
      for (std::size_t edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
        const Vertex target = region_.edges.targets[edge];
        if (staysInside(vertex, edge) && parent.try_emplace(target, vertex, edge).second) {
          queue.push_back(target);
        }
      }
    }
    std::vector<std::size_t> edges;
    for (Vertex at = queue.front(); at != from; at = parent[at].first)
      edges.push_back(parent[at].second);
    std::ranges::reverse(edges);
    return edges;
  }

  const ir::System& system_;
  const Region& region_;
  std::vector<Vertex> component_;
  /// For each action, the first of those that it is joined to; for that one, how many they are.
  std::vector<std::uint16_t> first_;
  std::vector<std::size_t> ways_;
};

}  // namespace

FairCycle findFairCycle(const Space& space, ir::NodeId condition) {
  if (condition == ir::never) return {};
  if (space.system().actions.size() > UINT16_MAX)
    throw std::length_error("too many actions for a search for fair cycles");
  Region region;
  if (const ir::Cutoff cutoff = buildRegion(space, condition, region); cutoff != ir::Cutoff::none) {
    return {noState, {}, cutoff};
  }
  const FairComponents components(space.system(), region);
  const std::vector<bool> fair = components.fairVertices();

  // Ids rise with depth, so the nearest fair states come first.
  Vertex entry = outside;
  for (Vertex vertex = 0; vertex < fair.size(); ++vertex) {
    if (!fair[vertex]) continue;
    if (entry == outside) entry = vertex;
    if (space.depthOf(region.states[vertex]) > space.depthOf(region.states[entry])) break;
    if (space.store().precedes(region.states[vertex], region.states[entry])) entry = vertex;
  }
  if (entry == outside) return {};
  return {region.states[entry], components.cycleFrom(entry)};
}

}  // namespace podproof::search
