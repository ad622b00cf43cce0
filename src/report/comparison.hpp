// A comparison in words.
#pragma once

#include "results/compare.hpp"

namespace podproof::report {

/// What was compared, within which bounds.
std::vector<std::string> scopeLines(const compare::Comparison& comparison);
/// "Only on kubelet 1.32.0: Running -> Pending".
std::string headline(const compare::Difference& difference);
/// The pod, the view, the faults and the switches.
std::vector<std::string> causeLines(const compare::Difference& difference);
std::vector<std::string> conclusionLines(const compare::Comparison& comparison);

std::string comparisonText(const compare::Comparison& comparison);
/// `runs` has a run on each side, for each pod.
std::string rulesText(const std::vector<check::Run>& runs);

}  // namespace podproof::report
