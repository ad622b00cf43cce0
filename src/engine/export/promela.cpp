// One process with one loop, and a d_step for each action.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/export/export.hpp"
#include "engine/export/printer.hpp"
#include "engine/ir/slice.hpp"
#include "support/text.hpp"

namespace podproof::exporting {
namespace {

using Kind = ir::Goal::Kind;

/// SPIN refuses a d_step of about 2,000 statements.
constexpr std::size_t longestStep = 1500;

class PromelaWriter {
 public:
  explicit PromelaWriter(const ir::System& system)
      : system_(ir::underGuards(system)), names_(system_) {}

  std::string write(const Remarks& remarks) {
    std::string options;
    for (std::size_t i = 0; i < system_.actions.size(); ++i) options += action(i);
    options += stateGoals();
    options += fairness();

    std::string text;
    for (const std::string& remark : remarks) text += fmt::format("/* {} */\n", harmless(remark));
    text += "\n" + variables();
    text += stuckGoals();
    return text + "\nactive proctype system() {\nend:\n  do\n" + options + "  od\n}\n";
  }

 private:
  Printer printer() const { return {system_, syntax_, names_.variables}; }

  std::string variables() const {
    std::string text;
    for (std::size_t i = 0; i < system_.variables.size(); ++i) {
      const ir::Variable& variable = system_.variables[i];
      const std::string legend = legendOf(variable);
      text += fmt::format("unsigned {} : {} = {};{}\n", names_.variables[i],
                          std::max(1, static_cast<int>(std::bit_width(variable.size - 1))),
                          variable.initial, legend.empty() ? "" : "  /* " + legend + " */");
    }
    text += "\n/* Not part of a state: intermediate values, and names for the assertions. */\n";
    for (const std::string& name : scratch_) text += fmt::format("hidden byte {};\n", name);
    return text;
  }

  std::string assertion(std::size_t goal, const std::string& reached) {
    scratch_.insert(names_.goals[goal]);
    return fmt::format("{0} = {1}; CHECK({0})", names_.goals[goal], reached);
  }

  std::string action(std::size_t index) {
    const ir::Action& action = system_.actions[index];
    if (action.guard == ir::never) return {};
    Printer print = printer();
    std::vector<std::string> lines{"STAYS && " + print.truth(action.guard)};
    const std::vector<ir::NodeId> goals = stepConditions(system_, index);
    for (const Printer::Definition& definition : print.prepare(action, goals)) {
      scratch_.insert(definition.name);
      lines.push_back(definition.name + " = " + definition.text);
    }
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
      if (goals[goal] != ir::never) lines.push_back(assertion(goal, print.truth(goals[goal])));
    }
    for (const auto& [variable, value] : action.assignments)
      lines.push_back(names_.variables[variable] + " = " + print.valueFor(variable, value));
    if (action.fair) {
      fair_.push_back(action.guard);
      lines.push_back(fmt::format("TAKEN({})", fair_.size()));
    }

    const bool split = lines.size() > longestStep;
    std::string text = fmt::format("  :: {}d_step {{  /* {} */\n", split ? "atomic { " : "",
                                   harmless(action.name));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i > 0 && i % longestStep == 0) text += "     }; d_step {\n";
      text += fmt::format("       {}{}\n", lines[i], i == 0 ? " ->" : ";");
    }
    return text + (lines.size() == 1 ? "       skip\n" : "") + (split ? "     } }\n" : "     }\n");
  }

  std::string stateGoals() {
    std::string text;
    for (std::size_t i = 0; i < system_.goals.size(); ++i) {
      const ir::Goal& goal = system_.goals[i];
      if (goal.kind != Kind::state) continue;
      text += fmt::format("  :: d_step {{ {} -> {} }}\n", printer().truth(goal.condition),
                          assertion(i, "1"));
    }
    return text;
  }

  std::string stuckGoals() const {
    std::string text =
        "\n/* With spin -DNAME for one of these, pan -a looks for a fair run that stays where it "
        "holds. */\n";
    for (std::size_t i = 0; i < system_.goals.size(); ++i) {
      if (system_.goals[i].kind != Kind::stuck) continue;
      text += fmt::format("#ifdef {}\n#define STUCK {}\n#endif\n", names_.goals[i],
                          printer().truth(system_.goals[i].condition));
    }
    return text + R"(
#ifdef STUCK
/* 0 before the run gets stuck. Then the fair action that is next to be taken or found disabled. */
short owed;
#define STAYS (owed == 0 || STUCK)
#define TAKEN(n) owed = (owed == n -> n + 1 : owed)
#define CHECK(goal) skip
#else
#define STAYS true
#define TAKEN(n) skip
#define CHECK(goal) assert(!goal)
#endif
)";
  }

  /// SPIN's own fairness is between processes, and there is only one.
  std::string fairness() const {
    std::string text = "#ifdef STUCK\n  :: d_step { owed == 0 && STUCK -> owed = 1 }\n";
    for (std::size_t i = 0; i < fair_.size(); ++i) {
      text += fmt::format("  :: d_step {{ owed == {} && STUCK && !{} -> owed++ }}\n", i + 1,
                          printer().truth(fair_[i]));
    }
    return text + fmt::format("  :: owed == {} && STUCK ->\naccept:\n     owed = 1\n#endif\n",
                              fair_.size() + 1);
  }

  const Syntax syntax_{"0",
                       "1",
                       "{0}",
                       "(!{0})",
                       "({0} && {1})",
                       "({0} || {1})",
                       "({0} == {1})",
                       "({0} < {1})",
                       "{0} + 1",
                       "({0} -> {1} : {2})",
                       "{0}",
                       "{0}"};
  ir::System system_;
  Names names_;
  std::set<std::string> scratch_;
  /// The guards of the fair actions.
  std::vector<ir::NodeId> fair_;
};

}  // namespace

std::string toPromela(const ir::System& system, const Remarks& remarks) {
  return PromelaWriter(system).write(remarks);
}

}  // namespace podproof::exporting
