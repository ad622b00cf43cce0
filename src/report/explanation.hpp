#pragma once

#include "report/json.hpp"
#include "results/explain.hpp"

namespace podproof::report {

/// `steps`: with every hidden step of each pod.
std::string explanationText(const explain::Findings& findings, bool steps);
Json explanationJson(const explain::Findings& findings, bool steps);
JunitCase junitCase(const explain::Findings& findings, const explain::PodFinding& pod);
/// Unexplained pods come first, then those with most faults.
std::string explanationPage(const explain::Findings& findings);

}  // namespace podproof::report
