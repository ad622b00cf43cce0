#include "results/check.hpp"

namespace podproof::check {

reduce::Reductions Run::reductions() const {
  reduce::Reductions used;
  for (const Result& result : results)
    used.insert(result.reductions.begin(), result.reductions.end());
  return used;
}

std::vector<std::string> namesOf(const std::vector<model::Fault>& faults) {
  std::vector<std::string> names;
  names.reserve(faults.size());
  for (const model::Fault fault : faults) names.emplace_back(nameOf(fault));
  return names;
}

}  // namespace podproof::check
