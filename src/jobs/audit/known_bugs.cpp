#include "jobs/audit/known_bugs.hpp"

#include <fmt/core.h>

#include "model/releases/neighbours.hpp"
#include "support/text.hpp"

namespace podproof::audit {
namespace {

// GitHub redirects this address for a pull request.
std::string urlOf(int number) {
  return fmt::format("https://github.com/kubernetes/kubernetes/issues/{}", number);
}

}  // namespace

std::optional<Upstream> cite(const KnownBug& bug, const std::optional<model::Cluster>& cluster) {
  if (bug.fix) {
    const model::SwitchInfo& fix = infoOf(*bug.fix);
    return Upstream{urlOf(fix.pullRequest), join({fix.since.begin(), fix.since.end()}, ", ")};
  }
  if (bug.number == 0) return {};
  const std::optional<model::Release> fixed = model::releaseThatFixed(bug.number);
  if (cluster && fixed && !isBefore(cluster->kubelet(), *fixed)) return {};
  return Upstream{urlOf(bug.number), std::string(model::fixedInText(bug.number))};
}

}  // namespace podproof::audit
