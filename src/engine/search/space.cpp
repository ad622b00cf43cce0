#include "engine/search/space.hpp"

#include <algorithm>
#include <mutex>

#include "engine/search/parallel.hpp"

namespace podproof::search {
namespace {

ir::Limits withDefaults(ir::Limits limits) {
  limits.threads = threadCount(limits.threads);
  limits.memory = limits.bytes();
  return limits;
}

}  // namespace

Space::Space(const ir::System& system, const std::vector<ir::NodeId>& conditions, ir::Limits limits)
    : system_(system),
      limits_(withDefaults(std::move(limits))),
      kernel_(system, system.actions, conditions),
      store_(Layout(system).pack(system.initial()), limits_.memory),
      expanders_(limits_.threads, Expander(kernel_, store_.words())),
      levels_{{Block{0, 1}}},
      firstIds_{0} {}

ir::Cutoff Space::deepen(const Visit& visit) {
  if (store_.size() > limits_.states) return ir::Cutoff::states;
  std::vector<Block> level = levels_.back();
  const std::size_t firstId = store_.idLimit();
  // The most that the threads can add between two looks at the store.
  const std::size_t burst = limits_.threads * batchSize * (system_.actions.size() + 1);
  std::vector<StateStore::Inserter> inserters(limits_.threads, StateStore::Inserter(store_.keys()));
  const auto proceed = [&](unsigned thread) {
    if (thread == 0 && limits_.progress) limits_.progress(depth(), store_.size());
    return store_.hasRoomFor(burst) && limits_.expired() == ir::Cutoff::none;
  };
  // Those for which the codebook was full.
  std::vector<Block> again;
  std::mutex mutex;
  const auto expand = [&](unsigned thread, std::size_t index) {
    const Block& block = level[index];
    Expander& expander = expanders_[thread];
    Batch& batch = expander.load(store_, block);
    if (!expander.encodeSuccessors(store_)) {
      const std::lock_guard lock(mutex);
      return again.push_back(block);
    }
    if (visit) visit(thread, block, batch);
    inserters[thread].insert(expander.keys(), expander.successors());
    transitions_ += expander.successors();
  };
  for (std::size_t done = 0; done < level.size();) {
    if (const ir::Cutoff cutoff = limits_.expired(); cutoff != ir::Cutoff::none) return cutoff;
    if (!store_.makeRoomFor(burst, limits_.threads)) return ir::Cutoff::memory;
    done = inParallel(limits_.threads, done, level.size(), proceed, expand);
    level.insert(level.end(), again.begin(), again.end());
    again.clear();
  }

  std::vector<Block> next;
  for (StateStore::Inserter& inserter : inserters) {
    const std::vector<Block> blocks = inserter.takeBlocks();
    next.insert(next.end(), blocks.begin(), blocks.end());
  }
  std::ranges::sort(next, {}, &Block::first);
  levels_.push_back(std::move(next));
  firstIds_.push_back(firstId);
  return ir::Cutoff::none;
}

ir::Cutoff Space::exhaust() {
  ir::Cutoff cutoff = ir::Cutoff::none;
  while (!exhausted() && cutoff == ir::Cutoff::none) cutoff = deepen();
  return cutoff;
}

ir::Cutoff Space::sweep(const Kernel& kernel, const std::vector<Block>& blocks,
                        const Visit& visit) const {
  std::vector<Expander> expanders(limits_.threads, Expander(kernel, store_.words()));
  const std::size_t done = inParallel(
      limits_.threads, 0, blocks.size(),
      [&](unsigned) { return limits_.expired() == ir::Cutoff::none; },
      [&](unsigned thread, std::size_t index) {
        visit(thread, blocks[index], expanders[thread].load(store_, blocks[index]));
      });
  return done == blocks.size() ? ir::Cutoff::none : limits_.expired();
}

std::vector<ir::Path> Space::pathsTo(std::vector<StateId> targets) const {
  struct Link {
    StateId from = noState;
    std::uint32_t action = 0;
  };
  std::vector<ir::Path> paths(targets.size());
  for (std::size_t depth = levels_.size() - 1; depth > 0; --depth) {
    std::vector<std::size_t> here;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (depthOf(targets[i]) == depth) here.push_back(i);
    }
    if (here.empty()) continue;

    std::vector<Link> links(targets.size());
    std::mutex mutex;
    const std::vector<Block>& level = levels_[depth - 1];
    const auto findLinks = [&](unsigned thread, std::size_t index) {
      Batch& batch = expanders_[thread].load(store_, level[index]);
      batch.expand();
      for (const std::size_t i : here) {
        const std::vector<Word> target = store_[targets[i]];
        for (std::size_t row = 0; row < batch.rows(); ++row) {
          if (*batch.row(row) != target[0]) continue;
          if (!std::equal(target.begin(), target.end(), batch.row(row))) continue;
          const Link link{level[index].first + batch.laneOf(row), batch.ruleOf(row)};
          // The latest action comes last, so that a path reads in the order of the actions.
          const std::lock_guard lock(mutex);
          if (links[i].from == noState || link.action > links[i].action ||
              (link.action == links[i].action && store_.precedes(link.from, links[i].from))) {
            links[i] = link;
          }
        }
      }
    };
    inParallel(
        limits_.threads, 0, level.size(), [](unsigned) { return true; }, findLinks);
    for (const std::size_t i : here) {
      paths[i].actions.insert(paths[i].actions.begin(), links[i].action);
      targets[i] = links[i].from;
    }
  }
  return paths;
}

std::vector<Block> Space::blocks() const {
  std::vector<Block> all;
  for (const std::vector<Block>& level : std::span(levels_).first(depth()))
    all.insert(all.end(), level.begin(), level.end());
  return all;
}

std::size_t Space::depthOf(StateId id) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(firstIds_, id) - firstIds_.begin()) - 1;
}

std::vector<bool> Space::fired() const {
  std::vector<bool> fired(system_.actions.size());
  for (const Expander& expander : expanders_) {
    const Batch& batch = expander.batch();
    for (std::size_t i = 0; i < fired.size(); ++i) fired[i] = fired[i] || batch.enabled()[i];
  }
  return fired;
}

}  // namespace podproof::search
