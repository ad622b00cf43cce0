#pragma once

#include "engine/ir/system.hpp"
#include "model/model.hpp"

namespace podproof::check {

struct WrittenLemma {
  std::string_view meaning;
  /// The goals whose proofs use it.
  std::vector<std::size_t> goals;
};

/// A system whose goals are to be shown unreachable, and lemmas that may help.
struct Obligation {
  /// What it is about, such as a pod.
  std::string subject;
  ir::System system;
  /// First those of `written`, then the inferred ones.
  std::vector<ir::Lemma> lemmas;
  std::vector<WrittenLemma> written;
};

/// The lifecycle of one pod. `properties` are safety properties.
Obligation lifecycleObligation(const model::Model& model,
                               const std::vector<const model::Property*>& properties);

/// Adds a lemma against each pair of values, within a group of variables, that random runs do not
/// show.
void inferLemmas(Obligation& obligation, const std::vector<std::vector<std::uint32_t>>& groups);

}  // namespace podproof::check
