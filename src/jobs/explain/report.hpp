#pragma once

#include "jobs/explain/findings.hpp"

namespace podproof::explain {

/// `steps`: with every hidden step of each pod.
std::string toText(const Findings& findings, bool steps);
std::string toJson(const Findings& findings, bool steps);
/// Unexplained pods come first, then those with most faults.
std::string toHtml(const Findings& findings);

}  // namespace podproof::explain
