#include "kube/cel/rules.hpp"

#include <doctest/doctest.h>

#include "kube/cel/limits.hpp"
#include "support/error.hpp"

namespace podproof::cel {
namespace {

constexpr std::string_view failedPod = R"({
  "metadata": {"name": "web", "labels": {"app": "shop"}, "creationTimestamp": "2026-01-01T00:00:00Z"},
  "status": {"phase": "Failed", "startTime": "2026-01-01T00:10:00Z", "containerStatuses": [
    {"name": "app", "restartCount": 2, "state": {"terminated": {"exitCode": 137}}},
    {"name": "log", "restartCount": 0, "state": {"waiting": {}}}]}})";

std::string fileWith(const std::string& rule) {
  return "podproofRules: 1\nrules:\n  - name: mine\n    rule: >\n      " + rule + "\n";
}

Rule ruleOf(const std::string& text) { return parseRules("rules.yaml", fileWith(text)).at(0); }

Verdict onFailedPod(const std::string& rule) {
  const Pod before(R"({"status": {"phase": "Running"}})");
  return judge(ruleOf(rule), Pod(failedPod), &before);
}

void checkRefused(const std::string& file, const std::string& words) {
  std::string message = "not refused";
  try {
    parseRules("rules.yaml", file);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.find(words) != std::string::npos, message);
}

std::string times(std::size_t count, const std::string& part) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

TEST_CASE("a true rule holds, and its negation is false") {
  for (const std::string rule : {
           "oldSelf.status.phase == 'Running' && self.status.phase in ['Failed', 'Succeeded']",
           "self.status.containerStatuses.exists_one(c, has(c.state.terminated))",
           "self.status.containerStatuses.filter(c, c.restartCount > 0).map(c, c.name) == ['app']",
           "self.status.?reason.orValue('none') == 'none'",
           "self.metadata.labels['app'].matches('^sh.p$') && !('tier' in self.metadata.labels)",
           "self.status.startTime - self.metadata.creationTimestamp == duration('10m')",
           "timestamp(self.status.startTime) > timestamp('2026-01-01T01:00:00+01:00')",
           "size('añé') == 3 ? true : 1 / 0 == 0",
           "self.status.reason == 'Evicted' || true",
       }) {
    CAPTURE(rule);
    CHECK(onFailedPod(rule).holds);
    const Verdict negation = onFailedPod("!(" + rule + ")");
    CHECK((!negation.holds && negation.error.empty()));
  }
}

TEST_CASE("a rule with no value is broken, and says why") {
  CHECK(onFailedPod("self.status.reason != 'Evicted'").error == "no such key: reason");
  CHECK(onFailedPod("self.status.containerStatuses[2].ready").error == "index out of bounds: 2");
  CHECK_FALSE(onFailedPod("9223372036854775807 + 1 > 0").holds);
}

TEST_CASE("a rule about a change is not judged on the first version") {
  CHECK(judge(ruleOf("oldSelf.status.phase == 'Unknown'"), Pod(failedPod), nullptr).holds);
  CHECK_FALSE(judge(ruleOf("self.status.phase == 'Unknown'"), Pod(failedPod), nullptr).holds);
}

TEST_CASE("a mistake names the file, the place and the cause") {
  checkRefused(fileWith("has(self.status.phaze)"),
               "rules.yaml:5:23: rule 'mine': unknown PodStatus field 'phaze'");
  checkRefused(fileWith("self.status.phase = 'Failed'"), "CEL writes ==");
  checkRefused(fileWith("self.status.phase == 1"), "cannot compare string with int");
  checkRefused(fileWith("self.status.phase"), "a bool as the result");
  checkRefused(fileWith("self.status.phase.matches('(')"), "invalid regular expression");
  checkRefused(fileWith("duration('1 day') > duration('0')"), "rules.yaml:5:16");
  checkRefused("podproofRules: 1\nrules:\n- name: a\n  rule: ! true\n", "put the rule in quotes");
  checkRefused(fileWith("true") + "  - {name: mine, rule: 'false'}\n", "also named 'mine'");
  checkRefused("podproofRules: 2\nrules: []\n", "the only version");
  checkRefused("kind: Pod\n", "not a rules file");
}

TEST_CASE("length, nesting and cost have limits") {
  checkRefused(fileWith(times(limits::ruleBytes / 8, "true && ") + "true"), "which is the limit");
  checkRefused(fileWith(times(5000, "(") + "true" + times(5000, ")")), "nested deeper than 100");
  checkRefused(fileWith(times(5000, "1+") + "1 > 0"), "nested deeper than 100");
  CHECK(onFailedPod(times(1000, "true && ") + "true").holds);
  const std::string costly = times(20, "[1, 2, 3].all(x, ") + "true" + times(20, ")");
  CHECK(onFailedPod(costly + " || true").error == "its cost is over the limit of 1,000,000");
}

}  // namespace
}  // namespace podproof::cel
