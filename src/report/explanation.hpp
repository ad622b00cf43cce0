#pragma once

#include "results/explain.hpp"

namespace podproof::report {

/// `steps`: with every hidden step of each pod.
std::string explanationText(const explain::Findings& findings, bool steps);
std::string explanationJson(const explain::Findings& findings, bool steps);
/// Unexplained pods come first, then those with most faults.
std::string explanationPage(const explain::Findings& findings);

}  // namespace podproof::report
