// Narrowing a configuration to what a run needs.
#pragma once

#include <algorithm>

#include "model/releases/neighbours.hpp"
#include "results/check.hpp"

namespace podproof::check {

/// The kinds of fault in a run, in the order of their table.
std::vector<model::Fault> faultsOf(const model::Model& model, const ir::Path& path);
model::Config withOnly(model::Config config, const std::vector<model::Fault>& faults);

/// A subset of `items` that is `enough`, and would not be without any one of its members. `items`
/// must be enough. Leaving out halves first finds one item among n in about 2 log n calls.
template <class Item, class Enough>
std::vector<Item> minimalSubset(std::vector<Item> items, Enough enough) {
  for (std::size_t width = (items.size() + 1) / 2; width > 0;) {
    const std::size_t size = items.size();
    for (std::size_t first = 0; first < items.size();) {
      std::vector<Item> fewer = items;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + width, items.size()));
      if (enough(fewer)) {
        items = std::move(fewer);
      } else {
        first += width;
      }
    }
    // Fewer items can be enough where more were not, so single ones are tried until none goes.
    if (width > 1 || items.size() == size) width /= 2;
  }
  return items;
}

}  // namespace podproof::check
