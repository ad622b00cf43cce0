// Judges a change of the model's API object by a user's rule, on whole Pods.
#pragma once

#include "bridge/whole/versions.hpp"
#include "kube/cel/rules.hpp"

namespace podproof::check {

/// The real values with which a change breaks a rule.
struct Breach {
  bridge::Choices choices;
  /// Not the change breaks it, but any later one that leaves what it reads as it is.
  bool byTouch = false;
  std::string error;
};

class BeliefJudge {
 public:
  BeliefJudge(const cel::Rule& rule, const model::Config& m) : rule_(rule), fresh_(m) {}

  /// `before` is null for the new pod.
  std::optional<Breach> judge(const model::Api* before, const model::Api& after) const;

 private:
  std::optional<Breach> tryAnswers(const model::Api* before, const model::Api& after,
                                   bridge::Choices choices) const;

  const cel::Rule& rule_;
  bridge::Versions fresh_;
};

}  // namespace podproof::check
