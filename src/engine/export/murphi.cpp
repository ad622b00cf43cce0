#include <fmt/core.h>

#include "engine/export/export.hpp"
#include "engine/export/printer.hpp"
#include "engine/ir/slice.hpp"

namespace podproof::exporting {
namespace {

std::string ruleFor(const ir::System& system, const Names& names, Printer print,
                    std::size_t index) {
  const ir::Action& action = system.actions[index];
  std::string text =
      fmt::format("\nrule \"{}\"\n  {}\n==>\n", harmless(action.name), print.truth(action.guard));
  const std::vector<ir::NodeId> goals = stepConditions(system, index);
  std::string body;
  for (const auto& [name, isTruth, value] : print.prepare(action, goals)) {
    text += fmt::format("  var {}: {};\n", name, isTruth ? "boolean" : "number");
    body += fmt::format("  {} := {};\n", name, value);
  }
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (goals[goal] != ir::never)
      body += fmt::format("  assert !{} \"{}\";\n", print.truth(goals[goal]), names.goals[goal]);
  }
  for (const auto& [variable, value] : action.assignments)
    body +=
        fmt::format("  {} := {};\n", names.variables[variable], print.valueFor(variable, value));
  return text + "begin\n" + body + "end;\n";
}

}  // namespace

std::string toMurphi(const ir::System& original, const Remarks& remarks) {
  const Syntax syntax{"false",         "true",        "{0}",         "(!{0})",  "({0} & {1})",
                      "({0} | {1})",   "({0} = {1})", "({0} < {1})", "{0} + 1", "({0} ? {1} : {2})",
                      "({0} ? 1 : 0)", "({0} != 0)"};
  const ir::System system = ir::underGuards(original);
  const Names names(system);
  const Printer print(system, syntax, names.variables);

  std::string text;
  for (const std::string& remark : remarks) text += fmt::format("-- {}\n", harmless(remark));
  text += fmt::format("\ntype number: 0..{};\n\n", ir::valueLimit - 1);
  std::string start;
  for (std::size_t i = 0; i < system.variables.size(); ++i) {
    const ir::Variable& variable = system.variables[i];
    const std::string legend = legendOf(variable);
    text += fmt::format("var {}: {};{}\n", names.variables[i],
                        isTruth(variable) ? "boolean" : fmt::format("0..{}", variable.size - 1),
                        legend.empty() ? "" : "  -- " + legend);
    start += fmt::format("  {} := {};\n", names.variables[i], print.valueFor(i, variable.initial));
  }
  text += "\nstartstate\nbegin\n" + start + "end;\n";
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    if (system.actions[i].guard != ir::never) text += ruleFor(system, names, print, i);
  }
  for (std::size_t i = 0; i < system.goals.size(); ++i) {
    const ir::Goal& goal = system.goals[i];
    if (goal.kind == ir::Goal::Kind::state)
      text +=
          fmt::format("\ninvariant \"{}\"\n  !{};\n", names.goals[i], print.truth(goal.condition));
    if (goal.kind == ir::Goal::Kind::stuck)
      text += fmt::format("\n-- {} is left out: it needs fairness.\n", names.goals[i]);
  }
  return text;
}

}  // namespace podproof::exporting
