#pragma once

#include "report/json.hpp"
#include "results/baseline.hpp"

namespace podproof::report {

std::string changesText(const baseline::Changes& changes);
/// Adds `new` and `fixed`.
void addChanges(Json& report, const baseline::Changes& changes);
/// A failure that the baseline has is none.
JunitCase excused(JunitCase test);

}  // namespace podproof::report
