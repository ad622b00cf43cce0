// The lifecycle's specification as Markdown.
#pragma once

#include "results/spec.hpp"

namespace podproof::report {

/// The SVG files that the text refers to, in the order of the scope.
std::vector<std::string> pictureFiles(const spec::Scope& scope);

/// All of the text that does not depend on a search.
std::string specificationFrame(const spec::Scope& scope);

std::string specificationText(const spec::Scope& scope, const spec::Specification& found);

}  // namespace podproof::report
