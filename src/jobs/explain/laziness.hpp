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
  /// A write in a gap that nearly every pod has, so that it need not be guessed.
  bool expects(const search::Attempt& attempt) const;

 private:
  /// `end`: a run of the container may have ended.
  enum class News : std::uint8_t { none, change, end };

  /// The next sighting that changes any container.
  struct Ahead {
    const Sighting* sighting = nullptr;
    std::vector<News> news;
    bool needsReboot = false;
    /// It is the next sighting, and all that led to it is unseen.
    bool followsGap = false;
    /// All that it shows of the container is a plain exit.
    std::vector<bool> keepsRecords;
  };

  static Ahead aheadOf(std::span<const Sighting> rest);
  bool isWantedExit(const Ahead& ahead, const Word* row, std::size_t container) const;
  bool isExitDueInGap(const Sighting& sighting, const Word* row, std::size_t container) const;
  bool isRebootDue(const Ahead& ahead, const Word* row) const;
  bool hasStartedAll(const Sighting& sighting, const Word* row) const;
  int runOf(const Word* row, std::size_t container) const;
  bool runs(const Word* row, std::size_t container) const;

  const Machine& machine_;
  /// By sighting.
  std::vector<Ahead> ahead_;
};

/// Some container shows the exit that only a reboot gives.
bool showsReboot(const Sighting& sighting);

}  // namespace podproof::explain
