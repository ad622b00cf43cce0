#pragma once

#include "jobs/prove/prove.hpp"
#include "report/json.hpp"
#include "support/junit.hpp"

namespace podproof::prove {

std::string toText(const Proof& proof);
/// Adds `results`, `pods`, `leftOut` and, after a limit, `stoppedBy`.
void addProof(report::Json& json, const Proof& proof);
std::vector<JunitCase> junitCases(const Proof& proof);

}  // namespace podproof::prove
