// Loses runs: a container's exits and probe results come just before the status that shows them, in
// one order. So a search does not track each subset of those that the kubelet has not seen yet.
#pragma once

#include <span>

#include "jobs/explain/machine.hpp"

namespace podproof::explain {

class Laziness {
 public:
  Laziness(const Machine& machine, std::span<const Sighting> sightings);

  bool refuses(const search::Attempt& attempt) const;

 private:
  /// `end`: a run of the container may have ended.
  enum class News : std::uint8_t { none, change, end };

  /// The next sighting that changes any container.
  struct Ahead {
    const Sighting* sighting = nullptr;
    std::vector<News> news;
    bool needsReboot = false;
    /// All that it shows of the container is a plain exit.
    std::vector<bool> keepsRecords;
  };

  static Ahead aheadOf(std::span<const Sighting> rest);
  bool isWantedExit(const Ahead& ahead, const Word* row, std::size_t container) const;

  const Machine& machine_;
  /// By sighting.
  std::vector<Ahead> ahead_;
};

/// Some container shows the exit that only a reboot gives.
bool showsReboot(const Sighting& sighting);

}  // namespace podproof::explain
