#pragma once

#include "kube/cel/type.hpp"

namespace podproof::cel {

/// core/v1 Pod, from pod_schema.txt.
const Type& podType();

/// Takes a type without objects, such as "map<string,list<int>>", from the front of `text`.
Type parseType(std::string_view& text);

}  // namespace podproof::cel
