// Tries every edge of a machine that a subject can be brought to, and keeps what differed.
#pragma once

#include "engine/graph/tour.hpp"
#include "jobs/difftest/difftest.hpp"

namespace podproof::difftest {

using Walk = graph::Tour::Walk;

/// The edges that differ alike.
struct Group {
  std::string call;
  Difference difference;
  std::string likeness;
  /// The shortest that was seen to end in it.
  Walk walk;
  std::vector<std::size_t> edges;
  Effect effect;
};

class Trials {
 public:
  Trials(const Suite& suite, const Machine& machine, Subject& subject, const Options& options,
         const ir::Limits& limits);

  /// Fills in the counts and the cutoff.
  std::vector<Group> run(SuiteResult& result);
  /// The same, where the edges with such transitions are only ways to the others.
  std::vector<Group> runBut(const std::function<bool(const ir::Valuation&)>& isOld,
                            SuiteResult& result);
  /// The transitions that the subject has had.
  std::vector<ir::Valuation> tried() const;
  /// With a sequence of calls that is as short as could be found.
  Mismatch shrunk(const Group& group);

 private:
  enum class Mark : std::uint8_t { untried, agrees, differsInStep, differs };

  std::vector<Group> finish(bool done, SuiteResult& result);
  bool stops(SuiteResult& result) const;
  Walker::Step take(std::size_t edge);
  std::string lastCallName() const;
  std::string likenessOf(const Difference& difference) const;
  /// False if the subject's state is unknown after it.
  bool extend(Walk& walk, std::size_t edge, SuiteResult& result);
  bool begin(const Walk& plan, Walk& walk, SuiteResult& result);
  void note(const Walk& walk, const Difference& difference);
  bool goAround(SuiteResult& result);
  std::optional<std::size_t> untriedEdgeOf(graph::Vertex vertex);

  std::optional<Difference> repeats(const Group& group, Walk& walk, Mismatch* transcript = nullptr);
  bool dropDetour(const Group& group, Walk& failing);

  const Suite& suite_;
  const Machine& machine_;
  const Options& options_;
  const ir::Limits& limits_;
  Walker walker_;
  graph::Tour tour_;
  Transition transition_;
  std::vector<Mark> marks_;
  /// For each vertex, the edges before this one have been tried.
  std::vector<std::size_t> triedUpTo_;
  std::vector<Group> groups_;
};

}  // namespace podproof::difftest
