// Traces of model 1. Some of its steps stand for several of today's, and its writer could send at
// any time.
#pragma once

#include "jobs/check/replay.hpp"

namespace podproof::check {

/// The same run in today's steps. After each stored step, the API object and what really happened
/// on the node must be as stored; a lasso then goes on to a cycle that is fair today.
Replay migrated(const StoredTrace& stored);

/// With the switches set by hand that make it what models 1 and 2 took it for.
model::Cluster asModelledBefore(const model::Cluster& cluster);

}  // namespace podproof::check
