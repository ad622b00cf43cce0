// For rooms that put pods inside documents of their own.
#pragma once

#include "status/field.hpp"

namespace podproof::status {

/// These throw JsonError. From a whole document: `readPod(Field(document, "pod"))`.
Pod readPod(const Field& field);
PodStatus readPodStatus(const Field& field);

nlohmann::json toJson(const Pod& pod);
nlohmann::json toJson(const PodStatus& status);

}  // namespace podproof::status
