#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/export/export.hpp"
#include "engine/export/printer.hpp"
#include "support/text.hpp"

namespace podproof::exporting {
namespace {

using ir::NodeId;
using Kind = ir::Goal::Kind;

/// One width for all numbers.
unsigned widthFor(const ir::System& system, const std::vector<NodeId>& roots) {
  ir::ValueSet values = 0b100;
  for (const ir::Variable& variable : system.variables)
    values |= ir::ValueSet{1} << (variable.size - 1);
  for (const NodeId id : system.expressions.cone(roots)) {
    const auto [op, a, b, c] = system.expressions[id];
    if (op == ir::Op::variable) continue;
    for (const NodeId part : {id, a, b, c}) values |= system.expressions.possible(part);
  }
  return std::bit_width(static_cast<unsigned>(std::bit_width(values)) - 1);
}

Syntax syntaxFor(unsigned width) {
  const std::string number = fmt::format("(_ bv{{0}} {})", width);
  const std::string zero = fmt::format("(_ bv0 {})", width);
  const std::string one = fmt::format("(_ bv1 {})", width);
  return {"false",
          "true",
          number,
          "(not {0})",
          "(and {0} {1})",
          "(or {0} {1})",
          "(= {0} {1})",
          "(bvult {0} {1})",
          "(bvadd {0} " + one + ")",
          "(ite {0} {1} {2})",
          "(ite {0} " + one + " " + zero + ")",
          "(distinct {0} " + zero + ")"};
}

/// Functions of a state, whose parameters are the variables.
class Script {
 public:
  Script(const ir::System& system, const Remarks& remarks, const std::vector<NodeId>& roots)
      : names(system),
        system_(system),
        width_(widthFor(system, roots)),
        syntax_(syntaxFor(width_)) {
    for (const std::string& remark : remarks) text += fmt::format("; {}\n", harmless(remark));
    text += "(set-logic QF_BV)\n";
  }

  Printer printer() const { return {system_, syntax_, names.variables}; }

  /// The variables' names, each with a suffix.
  std::string state(const std::string& suffix) const {
    return each([&](std::size_t i) { return names.variables[i] + suffix; });
  }
  std::string parameters(const std::string& suffix) const {
    return each([&](std::size_t i) {
      return fmt::format("({}{} {})", names.variables[i], suffix, sortOf(i));
    });
  }
  std::string initial() const {
    return each([&](std::size_t i) { return printer().valueFor(i, system_.variables[i].initial); });
  }
  /// The value of each variable after an action.
  std::vector<std::string> after(const ir::Action& action, const Printer& print) const {
    std::vector<std::string> values = names.variables;
    for (const auto& [variable, value] : action.assignments)
      values[variable] = print.valueFor(variable, value);
    return values;
  }

  void declare(const std::string& suffix) {
    for (std::size_t i = 0; i < names.variables.size(); ++i)
      text += fmt::format("(declare-const {}{} {})\n", names.variables[i], suffix, sortOf(i));
  }

  /// `body(printer)`, within a `let` for each expression that `roots` share.
  template <class Body>
  std::string shared(const std::vector<NodeId>& roots, Body body) const {
    Printer print = printer();
    const std::vector<Printer::Definition> definitions = print.share(roots);
    std::string lets;
    for (const Printer::Definition& definition : definitions)
      lets += fmt::format("\n  (let (({} {}))", definition.name, definition.text);
    return lets + "\n  " + body(print) + std::string(definitions.size(), ')');
  }
  std::string anyOf(const std::vector<NodeId>& conditions) const {
    return shared(conditions, [&](const Printer& print) {
      std::string any = "(or false";
      for (const NodeId condition : conditions) any += " " + print.truth(condition);
      return any + " false)";
    });
  }

  void ask(const std::string& label, const std::string& formula) {
    text += fmt::format("\n(echo \"{}\")\n(push 1)\n(assert {})\n(check-sat)\n(pop 1)\n",
                        harmless(label), formula);
  }

  /// The values that the simplification of expressions has taken each variable to have.
  std::string ranges() const {
    const std::vector<NodeId> nodes = system_.variableNodes();
    std::string all;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (NodeId value = 0; value < (isTruth(system_.variables[i]) ? 2 : 1U << width_); ++value) {
        if ((system_.expressions.possible(nodes[i]) >> value & 1U) == 0)
          all +=
              fmt::format("\n  (distinct {} {})", names.variables[i], printer().valueFor(i, value));
      }
    }
    return all;
  }

  const Names names;
  std::string text;

 private:
  std::string sortOf(std::size_t variable) const {
    return isTruth(system_.variables[variable]) ? "Bool" : fmt::format("(_ BitVec {})", width_);
  }

  template <class Part>
  std::string each(Part part) const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < names.variables.size(); ++i) parts.push_back(part(i));
    return join(parts, " ");
  }

  const ir::System& system_;
  unsigned width_;
  Syntax syntax_;
};

std::vector<NodeId> rootsOf(const ir::Action& action) {
  std::vector<NodeId> roots{action.guard};
  for (const ir::Assignment& assignment : action.assignments) roots.push_back(assignment.value);
  return roots;
}

void defineStep(const ir::System& system, Script& script) {
  const std::string parameters = script.parameters("") + " " + script.parameters(".next");
  const std::string arguments = script.state("") + " " + script.state(".next");
  // The first changes nothing, so that a run of fewer steps fits too.
  std::vector<ir::Action> actions{{"idle", ir::always}};
  std::ranges::copy_if(system.actions, std::back_inserter(actions),
                       [](const ir::Action& action) { return action.guard != ir::never; });
  Identifiers identifier;
  std::string calls;
  for (const ir::Action& action : actions) {
    const std::string name = "step." + identifier(action.name);
    const std::string body = script.shared(rootsOf(action), [&](const Printer& print) {
      std::string all = "(and " + print.truth(action.guard);
      const std::vector<std::string> values = script.after(action, print);
      for (std::size_t i = 0; i < values.size(); ++i)
        all += fmt::format(" (= {}.next {})", script.names.variables[i], values[i]);
      return all + ")";
    });
    script.text += fmt::format("\n(define-fun {} ({}) Bool{})\n", name, parameters, body);
    calls += fmt::format("\n  ({} {})", name, arguments);
  }
  script.text += fmt::format("\n(define-fun step ({}) Bool (or false{}))\n", parameters, calls);
}

}  // namespace

std::string toSmtLib(const ir::System& system, const Remarks& remarks, std::size_t depth) {
  Script script(system, remarks, system.roots());
  defineStep(system, script);
  std::vector<std::string> states{script.initial()};
  for (std::size_t step = 1; step <= depth; ++step) {
    script.declare(fmt::format(".{}", step));
    states.push_back(script.state(fmt::format(".{}", step)));
    script.text += fmt::format("(assert (step {} {}))\n", states[step - 1], states[step]);
  }
  for (std::size_t i = 0; i < system.goals.size(); ++i) {
    const ir::Goal& goal = system.goals[i];
    const std::string& name = script.names.goals[i];
    if (goal.kind == Kind::stuck) {
      script.text += fmt::format("\n; {} is left out: it is about endless runs.\n", name);
      continue;
    }
    script.text += fmt::format("\n(define-fun {} ({}) Bool{})", name, script.parameters(""),
                               script.anyOf(goal.ways()));
    // A step goal takes one more step from the state that it is asked of.
    const std::size_t own = goal.kind == Kind::step ? 1 : 0;
    script.ask(name, depth < own ? "false" : fmt::format("({} {})", name, states[depth - own]));
  }
  return script.text;
}

std::string toCertificate(const ir::System& system, const Remarks& remarks,
                          const std::vector<ir::Lemma>& lemmas) {
  std::vector<NodeId> claims;
  claims.reserve(lemmas.size());
  for (const ir::Lemma& lemma : lemmas) claims.push_back(lemma.holds);
  std::vector<NodeId> roots = system.roots();
  roots.insert(roots.end(), claims.begin(), claims.end());

  Script script(system, remarks, roots);
  const std::string invariant = script.shared(claims, [&](const Printer& print) {
    std::string all = "(and true" + script.ranges();
    for (const ir::Lemma& lemma : lemmas)
      all += fmt::format("\n  {} ; {}", print.truth(lemma.holds), harmless(lemma.name));
    return all + "\n  true)";
  });
  script.text +=
      fmt::format("(define-fun invariant ({}) Bool{})\n", script.parameters(""), invariant);
  script.ask("it holds at first", fmt::format("(not (invariant {}))", script.initial()));

  script.declare("");
  script.text += fmt::format("(assert (invariant {}))\n", script.state(""));
  for (const ir::Action& action : system.actions) {
    if (action.guard == ir::never) continue;
    script.ask("it is kept by " + action.name,
               script.shared(rootsOf(action), [&](const Printer& print) {
                 return fmt::format("(and {} (not (invariant {})))", print.truth(action.guard),
                                    join(script.after(action, print), " "));
               }));
  }
  for (const ir::Goal& goal : system.goals)
    script.ask("it gives " + goal.name, script.anyOf(goal.ways()));
  return script.text;
}

}  // namespace podproof::exporting
