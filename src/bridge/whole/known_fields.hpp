// How much of a Pod the model knows, for a rule that reads it.
#pragma once

#include "bridge/succession.hpp"
#include "kube/cel/rules.hpp"

namespace podproof::bridge {

/// What the rule reads and the model lacks, each in words.
std::vector<std::string> lackedFor(const cel::Rule& rule, const model::Config& m);

bool readsGeneration(const cel::Rule& rule);

/// `api`, with all that the rule cannot see cleared.
model::Api seenBy(const cel::Rule& rule, const model::Config& m, const model::Api& api);

/// Enough answers to show every way in which the rule can take the question.
std::vector<std::string> answersFor(const cel::Rule& rule, const Question& question,
                                    std::vector<std::string> usual);

}  // namespace podproof::bridge
