#include "report/pods.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "results/belief.hpp"
#include "support/text.hpp"

namespace podproof::report {
namespace {

/// A line for each field of the status, and for each item of its lists.
std::string podLines(const char* name, const std::string& text, const cel::Rule& rule) {
  Json pod = Json::parse(text);
  pod["metadata"].erase("managedFields");
  std::string lines = fmt::format("  {}:\n", name);
  const auto add = [&](const std::string& path, const Json& value) {
    const auto isRead = [&](const cel::Read& read) { return read.path.starts_with(path); };
    if (std::ranges::none_of(rule.reads, isRead)) return;
    if (!value.is_array()) {
      lines += fmt::format("    {}: {}\n", path, value.dump(-1, ' ', true));
      return;
    }
    lines += fmt::format("    {}:\n", path);
    for (const Json& item : value) lines += fmt::format("    - {}\n", item.dump(-1, ' ', true));
  };
  for (const std::string part : {"metadata", "spec", "status"}) {
    for (const auto& [key, value] : pod[part].items()) add(fmt::format("{}.{}", part, key), value);
  }
  std::set<std::string> absent;
  for (const cel::Read& read : rule.reads) {
    const std::vector<std::string> path = split(read.path, '.');
    if (path.size() == 2 && !pod[path[0]].contains(path[1])) absent.insert(read.path);
  }
  for (const std::string& path : absent) lines += fmt::format("    {} is absent\n", path);
  return lines;
}

}  // namespace

std::string watchEvents(const check::Stream& stream) {
  std::string lines;
  for (const std::string& pod : stream.pods) {
    const bool removes = stream.endsInDeletion && &pod == &stream.pods.back();
    const char* type = removes ? "DELETED" : lines.empty() ? "ADDED" : "MODIFIED";
    lines += fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", type, pod);
  }
  return lines;
}

std::string breachText(const check::Result& result) {
  const check::Belief* belief = check::asBelief(*result.property);
  const std::vector<std::string>& pods = result.stream.pods;
  if (belief == nullptr || pods.empty()) return {};
  std::string text = "  The Pod that breaks it has, of the fields that the rule reads:\n";
  if (belief->rule.usesOldSelf) text += podLines("oldSelf", pods.rbegin()[1], belief->rule);
  text += podLines("self", pods.back(), belief->rule);
  if (!result.stream.error.empty())
    text += "  The rule has no value for it: " + printable(result.stream.error) + "\n";
  return text;
}

void addBreach(Json& json, const check::Result& result) {
  const check::Belief* belief = check::asBelief(*result.property);
  if (belief == nullptr) return;
  json.update({{"rule", belief->rule.text}, {"message", belief->rule.message}});
  if (!result.lacks.empty()) json["lacks"] = result.lacks;
  const std::vector<std::string>& pods = result.stream.pods;
  if (pods.empty()) return;
  json["self"] = Json::parse(pods.back());
  if (belief->rule.usesOldSelf) json["oldSelf"] = Json::parse(pods.rbegin()[1]);
  if (!result.stream.error.empty()) json["error"] = result.stream.error;
}

}  // namespace podproof::report
