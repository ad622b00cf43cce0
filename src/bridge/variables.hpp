// The API object under the names that the model's variables have in a trace.
#pragma once

#include <map>

#include "model/state.hpp"

namespace podproof::bridge {

/// Those that one version of a Pod gives, with their values as text.
std::map<std::string, std::string> shownVariables(const model::Config& m, model::Api api);

}  // namespace podproof::bridge
