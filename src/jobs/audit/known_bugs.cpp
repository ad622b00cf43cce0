#include "jobs/audit/known_bugs.hpp"

#include <fmt/core.h>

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
    const model::SwitchInfo& fix = model::switchTable()[static_cast<std::size_t>(*bug.fix)];
    return Upstream{urlOf(fix.pullRequest), join({fix.since.begin(), fix.since.end()}, ", ")};
  }
  if (bug.number == 0) return {};
  if (cluster && !bug.fixedIn.empty()) {
    const std::optional<model::Version>& version = cluster->kubelet().version();
    if (!version || version >= model::Release::parse(bug.fixedIn).version()) return {};
  }
  return Upstream{urlOf(bug.number), std::string(bug.fixedIn)};
}

}  // namespace podproof::audit
