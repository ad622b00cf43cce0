#include "report/baseline.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace podproof::report {
namespace {

std::string identityLines(const char* label, const std::vector<baseline::Identity>& identities) {
  std::string text;
  for (const baseline::Identity& identity : identities) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : identity) {
      if (!value.empty())
        parts.push_back(parts.empty() ? value : fmt::format("{} {}", name, value));
    }
    text += fmt::format("  {}: {}\n", label, printable(join(parts, "; ")));
  }
  return text;
}

Json identitiesJson(const std::vector<baseline::Identity>& identities) {
  Json list = Json::array();
  for (const baseline::Identity& identity : identities) {
    Json& object = list.emplace_back(Json::object());
    for (const auto& [name, value] : identity) object[name] = value;
  }
  return list;
}

}  // namespace

std::string changesText(const baseline::Changes& changes) {
  return fmt::format("against the baseline: {} new, {} fixed, {} known\n", changes.added.size(),
                     changes.fixed.size(), changes.known) +
         identityLines("new", changes.added) + identityLines("fixed", changes.fixed);
}

void addChanges(Json& report, const baseline::Changes& changes) {
  report["new"] = identitiesJson(changes.added);
  report["fixed"] = identitiesJson(changes.fixed);
}

JunitCase excused(JunitCase test) {
  if (test.status != JunitCase::Status::failed) return test;
  test.status = JunitCase::Status::skipped;
  test.message = "known from the baseline: " + test.message;
  return test;
}

}  // namespace podproof::report
