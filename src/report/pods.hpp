// The whole Pods of a trace.
#pragma once

#include "report/json.hpp"

namespace podproof::report {

/// One to a line.
std::string watchEvents(const check::Stream& stream);

// For the result of a user's rule. These give nothing for any other.

/// The Pod that breaks it, and the one before if the rule reads that.
std::string breachText(const check::Result& result);
/// Adds `rule`, and `lacks`, or `self`, `oldSelf` and `error`.
void addBreach(Json& json, const check::Result& result);

}  // namespace podproof::report
