#include "engine/export/printer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace podproof::exporting {
namespace {

using ir::NodeId;
using ir::Op;

bool isAlphanumeric(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

template <class... Operands>
std::string filled(const std::string& pattern, const Operands&... operands) {
  return fmt::format(fmt::runtime(pattern), operands...);
}

}  // namespace

std::string Identifiers::operator()(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string stem;
  for (const char c : text.substr(0, longest)) {
    if (isAlphanumeric(c) || !stem.ends_with('_')) stem += isAlphanumeric(c) ? c : '_';
  }
  if (stem.ends_with('_')) stem.pop_back();
  std::string name = stem;
  for (int copy = 2; !taken_.insert(name).second; ++copy) name = fmt::format("{}_{}", stem, copy);
  return name;
}

std::string harmless(std::string_view text) {
  std::string kept(text);
  constexpr std::string_view marks = " .,:;'()[]<>=+-_/";
  std::ranges::replace_if(
      kept, [&](char c) { return !isAlphanumeric(c) && marks.find(c) == std::string_view::npos; },
      '_');
  return kept;
}

std::string legendOf(const ir::Variable& variable) {
  if (variable.labels.empty() || variable.labels.front() == "false") return {};
  std::vector<std::string> parts;
  for (unsigned value = 0; value < variable.size; ++value)
    parts.push_back(fmt::format("{} {}", value, variable.labels[value]));
  return harmless(join(parts, ", "));
}

std::vector<Printer::Definition> Printer::share(const std::vector<NodeId>& roots,
                                                const std::set<NodeId>& kept) {
  const ir::Expressions& graph = system_.expressions;
  const std::vector<NodeId> cone = graph.cone(roots);
  std::map<NodeId, int> uses;
  for (const NodeId root : roots) ++uses[root];
  for (const NodeId id : cone) {
    const auto [op, a, b, c] = graph[id];
    if (op == Op::variable) continue;
    for (const NodeId operand : {a, b, c}) uses[operand] += op == Op::increment ? 2 : 1;
  }
  std::vector<Definition> definitions;
  std::size_t truths = 0;
  for (const NodeId id : cone) {
    if (!kept.contains(id) && (uses[id] < 2 || graph[id].op == Op::variable)) continue;
    const bool isTruth = isTruthNode(id);
    const std::string name =
        isTruth ? fmt::format("is{}", truths++) : fmt::format("num{}", definitions.size() - truths);
    definitions.push_back({name, isTruth, spelledOut(id)});
    names_[id] = name;
  }
  return definitions;
}

std::vector<Printer::Definition> Printer::prepare(const ir::Action& action,
                                                  std::vector<NodeId> conditions) {
  std::set<std::uint32_t> overwritten;
  std::set<NodeId> kept;
  for (const auto& [variable, value] : action.assignments) {
    conditions.push_back(value);
    const auto isStale = [&](NodeId id) {
      return system_.expressions[id].op == Op::variable &&
             overwritten.contains(system_.expressions[id].a);
    };
    if (std::ranges::any_of(system_.expressions.cone(std::vector{value}), isStale))
      kept.insert(value);
    overwritten.insert(variable);
  }
  return share(conditions, kept);
}

bool Printer::isTruthNode(NodeId id) const {
  const ir::Node& node = system_.expressions[id];
  if (node.op == Op::variable) return isTruth(system_.variables[node.a]);
  return node.op != Op::increment && system_.expressions.possible(id) <= 0b11;
}

std::string Printer::text(NodeId id, bool asTruth) const {
  if (ir::isConstant(id))
    return !asTruth ? filled(syntax_.number, id) : id == ir::never ? syntax_.no : syntax_.yes;
  const auto named = names_.find(id);
  std::string own = named != names_.end() ? named->second : spelledOut(id);
  if (isTruthNode(id) == asTruth) return own;
  return filled(asTruth ? syntax_.numberAsTruth : syntax_.truthAsNumber, own);
}

std::string Printer::spelledOut(NodeId id) const {
  const auto [op, a, b, c] = system_.expressions[id];
  switch (op) {
    case Op::negation: return filled(syntax_.negation, truth(a));
    case Op::both: return filled(syntax_.both, truth(a), truth(b));
    case Op::either: return filled(syntax_.either, truth(a), truth(b));
    case Op::equal: {
      const bool truths = isTruthNode(a) && isTruthNode(b);
      return filled(syntax_.equal, text(b, truths), text(a, truths));
    }
    case Op::less: return filled(syntax_.less, text(a, false), text(b, false));
    case Op::increment:
      return filled(syntax_.choice, filled(syntax_.less, text(a, false), text(b, false)),
                    filled(syntax_.plusOne, text(a, false)), text(b, false));
    case Op::choice:
      return filled(syntax_.choice, truth(a), text(b, isTruthNode(id)), text(c, isTruthNode(id)));
    case Op::constant:
    case Op::variable: break;
  }
  return variables_[a];
}

Names::Names(const ir::System& system) {
  Identifiers identifier;
  for (const ir::Variable& variable : system.variables)
    variables.push_back(identifier(variable.name));
  for (const ir::Goal& goal : system.goals) goals.push_back(identifier("goal " + goal.name));
}

std::vector<NodeId> stepConditions(const ir::System& system, std::size_t action) {
  std::vector<NodeId> conditions;
  conditions.reserve(system.goals.size());
  for (const ir::Goal& goal : system.goals)
    conditions.push_back(goal.kind == ir::Goal::Kind::step ? goal.onAction[action] : ir::never);
  return conditions;
}

}  // namespace podproof::exporting
