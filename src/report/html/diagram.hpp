#pragma once

#include "report/html/page.hpp"
#include "results/story.hpp"

namespace podproof::html {

/// A sequence diagram with a lane for each actor, and the copies of the status at each step.
Markup diagram(const check::Story& story);

}  // namespace podproof::html
