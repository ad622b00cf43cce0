// The runtime's records, as a status manager is given them and in words.
#pragma once

#include "bridge/details.hpp"
#include "model/api/status.hpp"

namespace podproof::bridge {

RuntimeStatus writeRuntime(const model::Runtime& runtime,
                           const std::vector<model::ContainerView>& views, const Details& details);

std::string describeRuntime(const model::Config& m, const model::Runtime& runtime);

}  // namespace podproof::bridge
