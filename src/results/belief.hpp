// A user's own rule, as a property of the model.
#pragma once

#include "kube/cel/rules.hpp"
#include "model/properties/properties.hpp"

namespace podproof::check {

/// Its formula depends on the model, so the job that searches that gives it one.
struct Belief : model::Property {
  explicit Belief(cel::Rule given);
  Belief(const Belief&) = delete;
  Belief& operator=(const Belief&) = delete;

  const cel::Rule rule;

 private:
  const std::string name_;
  const std::string meaning_;
};

/// Null for a property of the model's own.
const Belief* asBelief(const model::Property& property);

/// The property of a trace that is only a run, as a simulated node saves it.
const model::Property& anyRun();

}  // namespace podproof::check
