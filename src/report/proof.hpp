#pragma once

#include "report/json.hpp"
#include "results/prove.hpp"
#include "support/junit.hpp"

namespace podproof::report {

std::string proofText(const prove::Proof& proof);
/// Adds `results`, `pods`, `leftOut` and, after a limit, `stoppedBy`.
void addProof(Json& json, const prove::Proof& proof);
std::vector<JunitCase> junitCases(const prove::Proof& proof);

}  // namespace podproof::report
