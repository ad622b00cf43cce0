// The rules file.
#include "kube/cel/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/cel/place.hpp"
#include "kube/cel/program.hpp"
#include "kube/document.hpp"

namespace podproof::cel {
namespace {

std::string textWithin(const kube::Value& field, std::size_t mostBytes) {
  std::string text = field.text();
  if (text.size() > mostBytes)
    field.fail(fmt::format("is longer than {} bytes, which is the limit", withCommas(mostBytes)));
  return text;
}

void compile(Rule& rule) {
  const auto program = std::make_shared<Program>();
  parse(rule.text, *program);
  check(*program);
  survey(*program, rule);
  prepare(*program);
  rule.program = program;
}

[[noreturn]] void refuseRule(const Rule& rule, const Mistake& mistake, const kube::Value& field,
                             std::string_view file) {
  const int keyLine = field.source().line();
  const std::string name = printable(field.source().file());
  if (const auto place = placeInFile(file, keyLine, rule.text, mistake.at)) {
    throw InputError(fmt::format("{}:{}:{}: rule '{}': {}", name, place->line, place->column,
                                 rule.name, mistake.cause));
  }
  const Place place = placeOf(rule.text, mistake.at);
  throw InputError(fmt::format("{}:{}: rule '{}', at its line {} and column {}: {}", name, keyLine,
                               rule.name, place.line, place.column, mistake.cause));
}

/// To YAML, `rule: !has(x) || y` is the text "|| y" with a tag, and `rule: ! a` is "a".
void refuseTag(const kube::Value& field, std::string_view file) {
  std::size_t at = 0;
  for (int line = 1; line < field.source().line() && at < file.size(); ++at)
    line += file[at] == '\n' ? 1 : 0;
  const std::string_view line = file.substr(at, file.find('\n', at) - at);
  const std::size_t key = line.find("rule:");
  if (key == std::string_view::npos) return;
  const std::size_t start = file.find_first_not_of(" \t\r\n", at + key + 5);
  if (start != std::string_view::npos && file[start] == '!')
    field.fail("YAML takes a leading ! for a tag; put the rule in quotes, or below `rule: >`");
}

Rule readRule(const kube::Value& entry, std::string_view file) {
  entry.allowOnly({"name", "rule", "message"});
  Rule rule;
  rule.name = textWithin(entry["name"].required(), limits::nameBytes);
  if (rule.name.empty() || printable(rule.name) != rule.name)
    entry["name"].refuse("a name on one line");
  rule.message = oneLine(textWithin(entry["message"], limits::messageBytes));
  refuseTag(entry["rule"], file);
  rule.text = textWithin(entry["rule"].required(), limits::ruleBytes);
  try {
    compile(rule);
  } catch (const Mistake& mistake) {
    refuseRule(rule, mistake, entry["rule"], file);
  }
  return rule;
}

}  // namespace

std::string oneLine(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
  return podproof::join(split(text, ' '), " ");
}

std::vector<Rule> parseRules(const std::string& name, const std::string& text) {
  const std::vector<kube::Value> documents = kube::parseDocuments(name, text);
  if (documents.empty() || !documents[0].find("podproofRules"))
    throw InputError(printable(name) + ": not a rules file, which begins with `podproofRules: 1`");
  std::vector<Rule> rules;
  for (const kube::Value& document : documents) {
    const kube::Value version = document["podproofRules"].required();
    if (version.int64() != 1) version.refuse("1, the only version that this podproof reads");
    document.allowOnly({"podproofRules", "rules"});
    const std::vector<kube::Value> entries = document["rules"].required().items();
    if (entries.empty()) document["rules"].fail("is empty");
    if (rules.size() + entries.size() > limits::rules)
      document["rules"].fail("more than " + withCommas(limits::rules) + ", which is the limit");
    for (const kube::Value& entry : entries) {
      Rule rule = readRule(entry, text);
      if (std::ranges::find(rules, rule.name, &Rule::name) != rules.end())
        entry["name"].fail(fmt::format("an earlier rule is also named '{}'", rule.name));
      rule.place = entry["name"].place();
      rules.push_back(std::move(rule));
    }
  }
  return rules;
}

std::vector<Rule> readRules(const std::string& path) {
  return parseRules(kube::nameOfFile(path), kube::readWholeFile(path));
}

}  // namespace podproof::cel
