#pragma once

#include "results/diagram.hpp"

namespace podproof::report {

/// States come in breadth-first order, which keeps the layout close to a pod's life.
std::string toDot(const graph::Diagram& diagram);

}  // namespace podproof::report
