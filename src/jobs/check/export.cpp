#include "jobs/check/export.hpp"

#include <fmt/core.h>

#include "engine/export/export.hpp"
#include "jobs/check/passes.hpp"

namespace podproof::check {
namespace {

exporting::Remarks remarksOn(const Job& job, const reduce::Reductions& used) {
  exporting::Remarks remarks{
      fmt::format("podproof's model of {}, on {}", job.scenario, job.config.cluster.describe()),
      "pod: " + job.config.pod.describe(), "bounds: " + job.config.bounds.describe(),
      reduce::describe(used), "A goal is the violation of a property, or else a witness."};
  for (const model::Property* property : job.properties)
    remarks.push_back(fmt::format("{}: {}", property->name, property->meaning));
  return remarks;
}

}  // namespace

std::string exported(const Job& job, Language language, std::size_t depth) {
  const model::Model model(job.config);
  const auto [system, used] =
      reduced(model, model.withGoals(job.properties), Recipe::quick, job.without);
  exporting::Remarks remarks = remarksOn(job, used);
  if (language == Language::promela) return exporting::toPromela(system, remarks);
  if (language == Language::murphi) return exporting::toMurphi(system, remarks);
  remarks.push_back(fmt::format("sat: a run of up to {} steps reaches the goal.", depth));
  return exporting::toSmtLib(system, remarks, depth);
}

}  // namespace podproof::check
