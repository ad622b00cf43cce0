#pragma once

#include "results/sweep.hpp"

namespace podproof::sweep {

/// "2/4". Throws InputError.
Shard parseShard(const std::string& text);

/// The guarantees and the assumptions.
std::vector<const model::Property*> claims();

/// A cell for each property that any of `jobs` has, with `cluster` in place of theirs. One pod is
/// enough to break a property, or to reach a witness.
std::map<const model::Property*, Cell> judge(const std::vector<check::Job>& jobs,
                                             const model::Cluster& cluster,
                                             const ir::Limits& limits);

/// Told which release is next: "1.22.0 (20 of 37)".
using Announce = std::function<void(const std::string&)>;

/// A pod is searched once for all releases that give it the same model.
Matrix run(const std::vector<check::Job>& jobs, Shard shard, const ir::Limits& limits,
           const Announce& announce = {});

/// Reads the JSON of every shard of one sweep. Throws InputError if they are anything else.
Matrix merge(const std::vector<std::string>& paths);

}  // namespace podproof::sweep
