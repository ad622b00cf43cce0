// How a status manager did against the model.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/ir/limits.hpp"

namespace podproof::difftest {

struct Difference {
  std::string field;
  std::string expected;
  std::string actual;
};

struct Mismatch {
  /// A shortest sequence that ends in the difference: in words, and as lines of the protocol.
  std::vector<std::string> calls;
  std::vector<std::string> lines;
  Difference difference;
};

struct SuiteResult {
  std::string name;
  std::size_t modelStates = 0;
  std::size_t managerStates = 0;
  /// Distinct (manager state, call) transitions, and those on which the subject agreed.
  std::size_t total = 0;
  std::size_t covered = 0;
  /// Call sequences, each from a reset, and the calls in them.
  std::size_t cases = 0;
  std::size_t calls = 0;
  /// A suite ends at its first, since the subject's state is unknown after it.
  std::optional<Mismatch> mismatch;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

struct ShadowStep {
  /// Counts from 1; 0 for the sends that follow the trace.
  std::size_t number = 0;
  std::string text;
  std::vector<std::string> calls;
  /// After the step: what the trace's release has, and what the subject has.
  std::array<std::string, 2> cache;
  std::array<std::string, 2> api;
};

struct Shadow {
  /// Those that call the manager or change the API.
  std::vector<ShadowStep> steps;
  std::size_t calls = 0;
  /// Where the subject's own writes break the trace's property too: an index into `steps`.
  std::optional<std::size_t> mistake;
};

}  // namespace podproof::difftest
