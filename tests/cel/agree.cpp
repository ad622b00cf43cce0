// Reads the pairs that oracle/ prints, and fails unless podproof gives each cel-go's verdict: on
// the whole Pod, and on as much of it as `audit` loads.
#include <iostream>
#include <map>

#include "kube/cel/pod.hpp"
#include "support/error.hpp"
#include "support/tape/cursor.hpp"

namespace {

using namespace podproof;

std::string wordFor(const cel::Verdict& verdict) {
  return !verdict.error.empty() ? "error" : verdict.holds ? "true" : "false";
}

/// With its cause.
std::pair<std::string, std::string> verdictOn(simdjson::dom::element pair) try {
  const std::vector<cel::Rule> rules =
      cel::parseRules("rule", R"({"podproofRules":1,"rules":[{"name":"r","rule":)" +
                                  simdjson::minify(pair["rule"]) + "}]}");
  const cel::Pod oldSelf(simdjson::minify(pair["oldSelf"]));
  const cel::Verdict whole =
      cel::judge(rules[0], cel::Pod(simdjson::minify(pair["self"])), &oldSelf);
  const cel::Projection projection(rules);
  const cel::Pod oldPart = projection.of(fields::TapeCursor(pair["oldSelf"]));
  const cel::Verdict part =
      cel::judge(rules[0], projection.of(fields::TapeCursor(pair["self"])), &oldPart);
  if (wordFor(part) != wordFor(whole)) return {"another on a projection", part.error};
  return {wordFor(whole), whole.error};
} catch (const InputError& error) {
  return {"refused", error.what()};
}

}  // namespace

int main() try {
  simdjson::dom::parser parser;
  std::map<std::string, int> counts;
  for (std::string line; std::getline(std::cin, line);) {
    const simdjson::dom::element pair = parser.parse(line);
    const auto [verdict, cause] = verdictOn(pair);
    const bool agrees = verdict == std::string_view(pair["verdict"]);
    ++counts[agrees ? verdict : "differ"];
    if (agrees) continue;
    std::cout << pair["rule"] << "\n  cel-go: " << pair["verdict"] << ' ' << pair["cause"]
              << "\n  podproof: " << verdict << ' ' << cause << '\n';
  }
  for (const auto& [verdict, count] : counts) std::cout << verdict << ": " << count << '\n';
  return counts.empty() || counts.contains("differ") ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
