// Reports for people. Text from users is made printable here.
#pragma once

#include <functional>

#include "results/difftest.hpp"
#include "results/story.hpp"
#include "support/junit.hpp"

namespace podproof::report {

/// "stopped at the time limit".
std::string cutoffText(ir::Cutoff cutoff);
/// "terminateNeverZero=on (PR 88440): before, ...; after, ...".
std::string switchText(model::Switch which, bool on);
/// "the faults delete and reboot".
std::string faultsText(const std::vector<model::Fault>& faults);
/// "1.22.0 to 1.26.x, 1.29.0 to 1.31.x". A release stands for the patches up to the next one.
std::string rangesText(const std::vector<model::Release>& releases,
                       const std::vector<bool>& chosen);
/// What the violation needs and what removes it, a sentence a line.
std::vector<std::string> diagnosisLines(const check::Result& result);

std::string storyText(const check::Story& story);
/// The verdict with what qualifies it: "violated in 9 steps".
std::string verdictText(const check::Result& result, ir::Cutoff cutoff);
/// The property, its meaning, and the steps that break it.
std::string traceText(const check::Result& result);

/// Where the trace of each result of a run was written; empty for none.
using TracePaths = std::vector<std::string>;
/// `told` says which results have their steps printed.
std::string runText(const check::Run& run, const TracePaths& paths,
                    const std::function<bool(const check::Result&)>& told);

std::string suiteText(const difftest::SuiteResult& result);
std::string shadowText(const check::Trace& trace, const difftest::Shadow& shadow,
                       const std::string& subject);

/// What a mismatch alone would make of its suite: `skipped` if a baseline has it.
using Weigh = std::function<JunitCase::Status(const difftest::Mismatch&)>;
/// Without `weigh`, every mismatch is a failure.
JunitCase junitCase(const difftest::SuiteResult& result, const Weigh& weigh = {});
/// A violation is a failure only if it `matters`.
JunitCase junitCase(const check::Run& run, const check::Result& result, bool matters);

}  // namespace podproof::report
