#pragma once

#include <re2/re2.h>

#include "kube/cel/value.hpp"

namespace podproof::cel {

/// A regular expression of `matches`.
class Pattern {
 public:
  Pattern(std::string_view text, Heap& heap) : compiled_({text.data(), text.size()}, options()) {
    // Compiling is slow, and most so when it fails for the size.
    const bool tooLarge = compiled_.error_code() == RE2::ErrorPatternTooLarge;
    heap.charge(tooLarge ? limits::cost / 4 : 200 + text.size() + 4 * instructions());
  }

  /// Empty if it is valid.
  std::string fault() const {
    return compiled_.ok() ? "" : "invalid regular expression: " + compiled_.error().substr(0, 100);
  }

  Value search(std::string_view text, Heap& heap) const {
    if (!compiled_.ok()) return heap.failure(fault(), {});
    heap.chargeBytes(text.size() * (1 + instructions() / 16));
    return boolean(RE2::PartialMatch({text.data(), text.size()}, compiled_));
  }

 private:
  static RE2::Options options() {
    RE2::Options quiet(RE2::Quiet);
    quiet.set_max_mem(limits::compiledPatternBytes);
    return quiet;
  }
  std::size_t instructions() const { return compiled_.ok() ? compiled_.ProgramSize() : 0; }

  RE2 compiled_;
};

}  // namespace podproof::cel
