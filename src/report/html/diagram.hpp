#pragma once

#include "report/html/page.hpp"
#include "results/story.hpp"

namespace podproof::html {

/// A sequence diagram with a lane for each actor, and the copies of the status at each step.
/// If it `violates`, its last step is marked.
Markup diagram(const check::Story& story, bool violates = false);

}  // namespace podproof::html
