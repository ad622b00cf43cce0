#pragma once

#include <span>
#include <vector>

#include "engine/search/lanes.hpp"
#include "engine/search/layout.hpp"

namespace podproof::search {

/// Guarded rules and conditions, compiled to run on a batch of packed states at once.
class Kernel {
 public:
  /// Each rule yields a state's successor, unless that is the state itself.
  Kernel(const ir::System& system, const std::vector<ir::Action>& rules,
         const std::vector<ir::NodeId>& conditions);
  /// Each rule yields a row in `output`, whose fields its assignments name.
  Kernel(const ir::System& system, const std::vector<ir::Action>& rules, const Layout& output);

 private:
  friend class Batch;
  class Compiler;

  /// A word of a row in which a rule can change something.
  struct Output {
    std::uint32_t word = 0;
    std::vector<Octet> octets;
  };
  struct Rule {
    std::uint32_t guard = 0;
    /// Skipped when the guard holds in no lane.
    std::vector<Gate> program;
    /// The words that differ from the input, or from 0.
    std::vector<Output> outputs;
  };

  // Registers are named by their offsets: false, true, the bits of the input, then working ones.
  static constexpr std::uint32_t firstInput = 2;
  std::size_t inputWords_ = 0;
  std::size_t outputWords_ = 0;
  bool copiesInput_ = true;
  std::size_t registers_ = 0;
  std::vector<Gate> shared_;
  std::vector<std::uint32_t> conditions_;
  std::vector<Rule> rules_;
};

/// One thread's workspace for a kernel, and what the last run gave.
class Batch {
 public:
  explicit Batch(const Kernel& kernel);

  /// Evaluates the conditions on `count` states, at most `batchSize`.
  void load(const Word* states, std::size_t count);
  /// The loaded states, by lane, in which a condition holds. Valid until the next call.
  std::span<const std::uint8_t> where(std::size_t condition);
  /// Applies the rules to the loaded states. The rows come in the order of the rules.
  void expand();

  /// A word in which some of a rule's rows differ from the input, or from 0.
  struct Change {
    LaneWords flips;
    std::uint32_t word = 0;
  };
  /// The same a rule at a time, in their order: the lanes for which it yields a row. Valid until
  /// the next call, as are `changes`.
  [[gnu::noinline]] std::span<const std::uint8_t> apply(std::uint32_t rule);
  std::span<const Change> changes() const { return {changes_.data(), changed_}; }
  std::size_t rules() const { return kernel_.rules_.size(); }

  std::size_t rows() const { return rows_; }
  const Word* row(std::size_t index) const { return &words_[index * kernel_.outputWords_]; }
  std::uint8_t laneOf(std::size_t index) const { return lanes_[index]; }
  std::uint32_t ruleOf(std::size_t index) const { return rules_[index]; }
  /// For each rule, whether its guard has held in any state so far.
  const std::vector<bool>& enabled() const { return enabled_; }

 private:
  const Register& at(std::uint32_t offset) const { return registers_[offset / sizeof(Register)]; }
  Register loadedLanes(std::uint32_t offset) const;

  const Kernel& kernel_;
  std::vector<Register> registers_;
  const Word* states_ = nullptr;
  Register loaded_{};
  std::array<std::uint8_t, batchSize> found_{};
  std::vector<Change> changes_;
  std::size_t changed_ = 0;
  std::size_t rows_ = 0;
  std::vector<Word> words_;
  std::vector<std::uint8_t> lanes_;
  std::vector<std::uint32_t> rules_;
  std::vector<bool> enabled_;
};

}  // namespace podproof::search
