#include "jobs/check/variants.hpp"

#include <set>

namespace podproof::check {

using namespace model;

std::vector<Fault> faultsOf(const Model& model, const ir::Path& path) {
  std::set<Fault> faults;
  for (const std::uint32_t action : path.actions) {
    if (const std::optional<Fault>& fault = model.steps()[action].fault) faults.insert(*fault);
  }
  return {faults.begin(), faults.end()};
}

Config withOnly(Config config, const std::vector<Fault>& faults) {
  std::erase_if(config.bounds.faults,
                [&](const auto& entry) { return std::ranges::count(faults, entry.first) == 0; });
  return config;
}

}  // namespace podproof::check
