// Every pod of a stream against every release in question.
#pragma once

#include "jobs/explain/explainer.hpp"

namespace podproof::explain {

/// `clusters` are oldest first.
Findings explainAll(const std::vector<History>& histories,
                    const std::vector<model::Cluster>& clusters, const Options& options,
                    ir::Limits limits);

}  // namespace podproof::explain
