#include "bridge/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "bridge/exits.hpp"

namespace podproof::bridge {
namespace {

using kube::Value;

constexpr double usualGraceSeconds = 30;

/// As `sleep` reads it. Nothing for a variable or a template's parameter.
std::optional<double> secondsIn(const std::string& text) {
  static const std::map<std::string, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = units.find(rest);
  if (error != std::errc() || unit == units.end()) return {};
  return number * unit->second;
}

/// The longest `sleep` in a command, which may be a shell's.
double sleepIn(const Value& command) {
  std::string line = join(command.list([](const Value& word) { return word.text(); }), " ");
  std::ranges::replace_if(
      line,
      [](char c) { return std::string_view(";&|()\"'\n\t").find(c) != std::string_view::npos; },
      ' ');
  const std::vector<std::string> words = split(line, ' ');
  double longest = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "sleep" || words[i - 1].ends_with("/sleep"))
      longest = std::max(longest, secondsIn(words[i]).value_or(0));
  }
  return longest;
}

bool matchesLostExit(const Value& rule, const std::string& container, bool isDisrupted) {
  if (const Value codes = rule["onExitCodes"]; codes.present()) {
    const std::vector<std::string> values =
        codes["values"].list([](const Value& code) { return code.text(); });
    const bool listed =
        std::ranges::count(values, std::to_string(endingOf(model::Exit::lost).code)) > 0;
    return codes["containerName"].text(container) == container &&
           listed != (codes["operator"].text() == "NotIn");
  }
  return isDisrupted &&
         std::ranges::any_of(rule["onPodConditions"].items(), [](const Value& wanted) {
           return wanted["type"].text() == "DisruptionTarget" &&
                  wanted["status"].text("True") == "True";
         });
}

/// The first rule that matches decides.
std::string fateUnder(const std::vector<Value>& rules, const model::PodShape& pod,
                      bool isDisrupted) {
  static const std::map<std::string, std::string> effects{
      {"FailJob", "fails the whole Job"},
      {"FailIndex", "fails the index"},
      {"Ignore", "replaces the pod without counting it"},
      {"Count", "counts it towards backoffLimit"}};
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const auto matches = [&](const model::ContainerShape& each) {
      return matchesLostExit(rules[i], each.name, isDisrupted);
    };
    if (std::ranges::none_of(pod.containers, matches)) continue;
    const std::string action = rules[i]["action"].text();
    return fmt::format("rule {} {}", i + 1,
                       effects.contains(action) ? effects.at(action) : "applies");
  }
  return "no rule matches, so it counts towards backoffLimit";
}

}  // namespace

std::vector<std::string> cutHooksIn(const Value& podSpec) {
  const Value given = podSpec["terminationGracePeriodSeconds"];
  const std::optional<double> grace = given.present() ? secondsIn(given.text()) : usualGraceSeconds;
  std::vector<std::string> sentences;
  for (const char* list : {"initContainers", "containers"}) {
    for (const Value& container : podSpec[list].items()) {
      const Value hook = container["lifecycle"]["preStop"];
      const double native = secondsIn(hook["sleep"]["seconds"].text()).value_or(0);
      const double sleep = std::max(native, sleepIn(hook["exec"]["command"]));
      if (!grace || sleep == 0 || sleep < *grace) continue;
      sentences.push_back(fmt::format(
          "The preStop sleep of '{}', {} s, {} the grace period of {} s. {} Raise "
          "terminationGracePeriodSeconds.",
          container["name"].text(), sleep, sleep > *grace ? "outlasts" : "takes all of", *grace,
          native > *grace ? "The API server refuses such a pod."
                          : "The container then has 2 s from SIGTERM to SIGKILL."));
    }
  }
  return sentences;
}

std::string fateOfLostExit(const Value& jobSpec, const model::PodShape& pod) {
  const std::vector<Value> rules = jobSpec["podFailurePolicy"]["rules"].items();
  if (rules.empty()) return {};
  const std::string plain = fateUnder(rules, pod, false);
  const std::string disrupted = fateUnder(rules, pod, true);
  return fmt::format(
      "The kubelet invents the exit code 137 for a container that it cannot find, even one that "
      "never ran. Under your podFailurePolicy, {}.{}",
      plain, plain == disrupted ? "" : " If the pod has DisruptionTarget, " + disrupted + ".");
}

}  // namespace podproof::bridge
