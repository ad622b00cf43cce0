// How a status manager did against the model.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "results/check.hpp"

namespace podproof::difftest {

struct Difference {
  std::string field;
  std::string expected;
  std::string actual;
};

/// Times depend on the calls before, so they do not tell two differences apart.
inline std::string timeless(const std::string& value) {
  return value.starts_with("second ") ? "a time" : value;
}

/// What a difference can lead to, within the bounds of its suite.
struct Judgement {
  /// The guarantees that hold in the model, and not with the difference.
  std::vector<check::Result> breaks;
  /// No other guarantee breaks.
  bool complete = false;
};

/// Transitions that differ alike: in the same field and values, after the same kind of call.
struct Mismatch {
  std::size_t transitions = 0;
  /// The protocol's name of that call.
  std::string call;
  /// A shortest sequence that ends in the difference: in words, and as lines of the protocol.
  std::vector<std::string> calls;
  std::vector<std::string> lines;
  Difference difference;
  std::optional<Judgement> judgement;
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
  /// Transitions to which every way leads through a mismatch, or that a limit left out.
  std::size_t untried = 0;
  std::vector<Mismatch> mismatches;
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
  /// It keeps the property only in that it sends no status, where the trace's release does.
  bool silent = false;
};

}  // namespace podproof::difftest
