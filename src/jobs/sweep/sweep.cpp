#include "jobs/sweep/sweep.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "engine/ir/slice.hpp"
#include "jobs/check/check.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/sweep/fingerprint.hpp"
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

using Cells = std::map<const model::Property*, Cell>;

constexpr std::size_t statesAtFirst = 3'000'000;

std::vector<check::Job> stillOpen(std::vector<check::Job> jobs, const Cells& cells) {
  for (check::Job& job : jobs) {
    std::erase_if(job.properties, [&](const model::Property* property) {
      return cells.contains(property) && cells.at(property).verdict != Verdict::inconclusive;
    });
  }
  std::erase_if(jobs, [](const check::Job& job) { return job.properties.empty(); });
  return jobs;
}

/// Keeps the cells of each model that was searched.
class Searches {
 public:
  Cells judge(const std::vector<check::Job>& jobs, const model::Cluster& cluster,
              const ir::Limits& limits) {
    Cells cells;
    for (check::Job job : jobs) {
      job.config.cluster = cluster;
      for (const auto& [property, cell] : cells) {
        if (cell.steps) job.inPassing.insert(property);
      }
      for (const auto& [property, cell] : cellsOf(job, limits)) {
        Cell& kept = cells.try_emplace(property, cell).first->second;
        const bool outranks = cell.steps ? !kept.steps || *cell.steps < *kept.steps
                                         : !kept.steps && cell.verdict == Verdict::inconclusive;
        reduce::Reductions used = kept.reductions;
        used.insert(cell.reductions.begin(), cell.reductions.end());
        if (outranks) kept = cell;
        kept.reductions = used;
      }
    }
    return cells;
  }

 private:
  /// Empty if a limit is hit first.
  static std::string keyOf(const check::Job& job, const ir::Limits& limits) try {
    const ir::Keeping keeping(limits);
    const ir::System system = ir::slice(model::Model(job.config).withGoals(job.properties));
    std::string key = job.config.podAndBounds() + fingerprintOf(system);
    for (const ir::Action& action : system.actions) key += action.name;
    for (const ir::Goal& goal : system.goals) key += goal.name;
    for (const model::Property* property : job.inPassing) (key += ",") += property->name;
    return key;
  } catch (const ir::CutOff&) {
    return {};
  }

  Cells cellsOf(const check::Job& job, const ir::Limits& limits) {
    const std::string key = keyOf(job, limits);
    if (const auto known = byModel_.find(key); known != byModel_.end()) return known->second;
    const check::Run run = check::runJob(job, check::Engine::explicitStates, limits);
    Cells cells;
    for (const check::Result& result : run.results) {
      Cell& cell = cells[result.property] = cellOf(job, result);
      cell.cutoff = run.cutoff;
      cell.reductions = result.reductions;
    }
    if (!key.empty()) byModel_[key] = cells;
    return cells;
  }

  std::map<std::string, Cells> byModel_;
};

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
  return Searches().judge(jobs, cluster, limits);
}

Matrix run(const std::vector<check::Job>& jobs, Shard shard, const ir::Limits& limits,
           const Announce& announce) {
  Matrix matrix{planOf(jobs), shard};
  const Plan& plan = matrix.plan;
  std::vector<std::size_t> newestFirst;
  for (std::size_t release = plan.releases.size(); release-- > 0;) {
    if (shard.has(release)) newestFirst.push_back(release);
  }
  // A few cells of old releases take most of the time, and must not hold up the others.
  std::vector<Cells> columns(plan.releases.size());
  for (const std::size_t mostStates : {statesAtFirst, limits.states}) {
    Searches searches;
    ir::Limits capped = limits;
    capped.states = std::min(limits.states, mostStates);
    for (const std::size_t release : newestFirst) {
      const std::vector<check::Job> open = stillOpen(jobs, columns[release]);
      if (open.empty() || limits.expired() != ir::Cutoff::none) continue;
      const std::string& name = plan.releases[release].front();
      if (announce) {
        announce(fmt::format("{} ({} of {}{})", name, plan.releases.size() - release,
                             plan.releases.size(), columns[release].empty() ? "" : ", again"));
      }
      for (auto& [property, cell] : searches.judge(open, model::Cluster(name), capped))
        columns[release][property] = std::move(cell);
    }
  }
  for (const std::size_t release : newestFirst) {
    Cells& cells = columns[release];
    for (auto& [property, cell] : cells) matrix.reductions.merge(cell.reductions);
    for (std::size_t i = 0; i < plan.properties.size(); ++i)
      matrix.cells[{release, i}] = cells[&model::propertyNamed(plan.properties[i])];
  }
  return matrix;
}

}  // namespace podproof::sweep
