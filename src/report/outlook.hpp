// The first lines of a manifest's report.
#pragma once

#include "report/json.hpp"
#include "results/check.hpp"

namespace podproof::report {

/// For a guarantee or an assumption that is broken. Both are empty for any other property.
struct Consequence {
  std::string happens;
  std::string advice;
};

Consequence consequenceOf(const model::Property& property);

/// Empty for a run without an outlook.
std::string outlookText(const check::Run& run);
void addOutlook(Json& json, const check::Run& run);

}  // namespace podproof::report
