#include "report/audit/groups.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace podproof::audit {

void Groups::add(const Finding& finding) {
  const Key key(-static_cast<int>(finding.severity), finding.rule, finding.own);
  Group& group = groups_.try_emplace(key, Group{&finding.info(), finding.severity}).first->second;
  ++group.count;
  if (group.examples.size() < examples_ && !finding.repeat) {
    group.examples.push_back(finding);
  }
}

std::vector<std::string> linesOf(const Finding& finding) {
  std::string subject = finding.pod.empty() ? finding.uid : finding.pod;
  if (!finding.namespaceName.empty())
    subject = fmt::format("{}/{}", finding.namespaceName, subject);
  if (!finding.container.empty()) subject += fmt::format(", container {}", finding.container);
  subject += fmt::format(", event {}", finding.event);
  if (finding.time != 0) subject += fmt::format(" at {}", kube::formatTime(finding.time));
  if (!finding.file.empty()) subject += fmt::format(" ({}:{})", finding.file, finding.line);

  std::vector<std::string> lines{subject, fmt::format("  {}", finding.message)};
  if (!finding.before.empty()) lines.push_back(fmt::format("  before: {}", finding.before));
  lines.push_back(
      fmt::format("  {} {}", finding.before.empty() ? "found:" : "after: ", finding.after));
  if (const std::optional<Upstream>& upstream = finding.upstream) {
    lines.push_back(fmt::format("  resembles {}{}{}", upstream->url,
                                upstream->fixedIn.empty() ? "" : ", fixed in ", upstream->fixedIn));
  }
  for (std::string& line : lines) line = printable(line);
  return lines;
}

}  // namespace podproof::audit
