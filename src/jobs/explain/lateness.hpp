// A bound that keeps a wide pod's searches small enough to end.
//
// Containers meet only where the kubelet reads them all. So what one does unseen can wait until
// just before the stream shows it, and what several do between two such reads can go in one order.
#pragma once

#include <span>

#include "jobs/explain/machine.hpp"

namespace podproof::explain {

class Lateness {
 public:
  Lateness(const Machine& machine, std::span<const Sighting> sightings);

  /// It sees each batch's attempts in their order.
  bool refuses(const search::Attempt& attempt);
  void beginBatch() { first_.clear(); }

 private:
  /// What the stream has in store for one container.
  struct Ahead {
    /// Its entry changes within the window, and in more than an ordinary exit.
    bool changesSoon = false;
    bool onlyExits = false;
    bool endsSoon = false;
    /// The next sighting that shows the end of a run, or 0.
    std::size_t end = 0;
    /// If all that it shows is this exit of the run that it showed last.
    std::optional<model::Exit> plainExit;
    int restarts = 0;
    /// The end of no later run is shown.
    int mostRestarts = 0;
  };

  static std::vector<Ahead> aheadOf(std::span<const Sighting> sightings, std::size_t at);
  bool refusesExit(const search::Attempt& attempt, std::size_t container, const Ahead& ahead);
  /// Whether another container can take a step of this kind in the same state, and came first.
  bool mustWait(const search::Attempt& attempt, std::size_t container, std::size_t kind);

  const Machine& machine_;
  /// By sighting and container.
  std::vector<std::vector<Ahead>> ahead_;
  /// By step: the first of those that differ from it only in their container.
  std::vector<std::size_t> kinds_;
  /// By state and kind.
  std::map<std::pair<const Word*, std::size_t>, std::size_t> first_;
};

}  // namespace podproof::explain
