// What a watcher looks at. In the whole status, a field that one release lacks would part the two
// at the first write and hide all that follows, so the fields are also compared a few at a time.
#pragma once

#include "jobs/compare/language.hpp"
#include "model/state.hpp"

namespace podproof::compare {

struct View {
  std::string_view name;
  std::string_view meaning;
  /// Copies the fields that it has beside the phase.
  void (*keep)(const model::Status& from, model::Status& to);

  /// `api` with all else cleared.
  model::Api of(const model::Api& api) const;
  Projection projection(const model::Config& m) const;
};

/// The first has only the phase and deletion, which all the others have too. The last has all.
const std::vector<View>& viewTable();

/// A label is the values of an `Api`.
model::Api apiOf(const model::Config& m, const Label& label);
std::string describe(const model::Config& m, const View& view, const Label& label);

}  // namespace podproof::compare
