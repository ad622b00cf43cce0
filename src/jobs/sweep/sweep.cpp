#include "jobs/sweep/sweep.hpp"

#include <charconv>
#include <set>

#include "jobs/check/check.hpp"
#include "jobs/check/variants.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::sweep {
namespace {

using check::Verdict;

bool readNumber(std::string_view text, int& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

Cell cellOf(const check::Job& job, const check::Result& result) {
  if (!result.trace) return {result.verdict};
  return {result.verdict, result.trace->path.actions.size(), job.config.pod.describe(),
          check::namesOf(check::faultsOf(*result.trace->model, result.trace->path))};
}

Plan planOf(const std::vector<check::Job>& jobs) {
  Plan plan;
  std::set<const model::Property*> properties;
  for (const check::Job& job : jobs) {
    plan.pods.push_back(printable(job.config.podAndBounds()));
    properties.insert(job.properties.begin(), job.properties.end());
  }
  for (const model::Property* property : properties) plan.properties.emplace_back(property->name);
  for (const std::vector<model::Release>& group : model::distinctReleases()) {
    std::vector<std::string>& names = plan.releases.emplace_back();
    for (const model::Release& release : group) names.push_back(release.name());
  }
  return plan;
}

}  // namespace

Shard parseShard(const std::string& text) {
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || !readNumber(text.substr(0, slash), shard.index) ||
      !readNumber(text.substr(slash + 1), shard.count) || shard.index < 1 ||
      shard.index > shard.count || shard.count > Shard::mostShards) {
    throw InputError("'" + printable(text) + "' is not I/N, with I from 1 to N and N at most " +
                     std::to_string(Shard::mostShards));
  }
  return shard;
}

std::vector<const model::Property*> claims() {
  std::vector<const model::Property*> properties;
  for (const model::Property& property : model::propertyTable()) {
    if (property.standing != model::Standing::witness && property.concerns == nullptr)
      properties.push_back(&property);
  }
  return properties;
}

std::map<const model::Property*, Cell> judge(const std::vector<check::Job>& jobs,
                                             const model::Cluster& cluster,
                                             const ir::Limits& limits) {
  std::map<const model::Property*, Cell> cells;
  for (check::Job job : jobs) {
    job.config.cluster = cluster;
    const check::Run run = check::runJob(job, check::Engine::explicitStates, limits);
    for (const check::Result& result : run.results) {
      Cell cell = cellOf(job, result);
      cell.cutoff = run.cutoff;
      Cell& kept = cells.try_emplace(result.property, cell).first->second;
      const bool outranks = cell.steps ? !kept.steps || *cell.steps < *kept.steps
                                       : !kept.steps && cell.verdict == Verdict::inconclusive;
      reduce::Reductions used = kept.reductions;
      used.insert(result.reductions.begin(), result.reductions.end());
      if (outranks) kept = cell;
      kept.reductions = used;
    }
  }
  return cells;
}

Matrix run(const std::vector<check::Job>& jobs, Shard shard, const ir::Limits& limits) {
  Matrix matrix{planOf(jobs), shard};
  const Plan& plan = matrix.plan;
  for (std::size_t release = 0; release < plan.releases.size(); ++release) {
    if (!shard.has(release)) continue;
    std::map<const model::Property*, Cell> cells;
    if (limits.expired() == ir::Cutoff::none)
      cells = judge(jobs, model::Cluster(plan.releases[release].front()), limits);
    for (auto& [property, cell] : cells) matrix.reductions.merge(cell.reductions);
    for (std::size_t i = 0; i < plan.properties.size(); ++i)
      matrix.cells[{release, i}] = cells[&model::propertyNamed(plan.properties[i])];
  }
  return matrix;
}

}  // namespace podproof::sweep
