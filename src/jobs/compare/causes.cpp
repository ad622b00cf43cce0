#include "jobs/compare/causes.hpp"

#include <stdexcept>

#include "jobs/check/variants.hpp"
#include "jobs/compare/watch.hpp"

namespace podproof::compare {

using model::Fault;
using model::Switch;

void findCauses(Parting& difference, const model::Cluster& other,
                const std::vector<std::vector<Switch>>& hints, const ir::Limits& limits) {
  const auto runOn = [&](const model::Model& model) {
    return runsShowing(model, *difference.view, difference.sequence, false, limits).any;
  };
  model::Config config = difference.config;
  const model::Model whole(config);
  const Runs runs = runsShowing(whole, *difference.view, difference.sequence, true, limits);
  if (!runs.any) throw std::logic_error("no run shows a sequence that was found");

  std::vector<std::vector<Fault>> faults;
  if (runs.withoutFaults) {
    faults.emplace_back();
  } else if (!runs.withOnly.empty()) {
    for (const auto& [fault, path] : runs.withOnly) faults.push_back({fault});
  } else {
    faults.push_back(
        check::minimalSubset(check::faultsOf(whole, *runs.any), [&](const auto& fewer) {
          return runOn(model::Model(check::withOnly(config, fewer))).has_value();
        }));
  }
  const model::Model narrow(check::withOnly(config, faults.front()));
  const std::optional<ir::Path> run = runOn(narrow);
  if (!run) throw std::logic_error("a sequence needs a fault that its run does not have");
  difference.story = check::tell(narrow, *run);
  config = narrow.config();

  const auto suffice = [&](const std::vector<Switch>& turned) {
    config.cluster = model::withTurned(other, turned);
    return !turned.empty() && runOn(model::Model(config));
  };
  const auto hint = std::ranges::find_if(hints, suffice);
  difference.switches = check::minimalSubset(
      hint != hints.end() ? *hint : model::switchesBetween(other, difference.config.cluster),
      suffice);
  difference.faults = std::move(faults);
  difference.explained = true;
}

}  // namespace podproof::compare
