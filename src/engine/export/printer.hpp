// Expressions as the text of another language.
#pragma once

#include <map>
#include <set>

#include "engine/ir/system.hpp"

namespace podproof::exporting {

/// Patterns, in which {0}, {1} and {2} stand for the operands.
struct Syntax {
  std::string no, yes, number;
  std::string negation, both, either, equal, less, plusOne, choice;
  std::string truthAsNumber, numberAsTruth;
};

/// Turns any text into a name that no other has.
class Identifiers {
 public:
  std::string operator()(std::string_view text);

 private:
  std::set<std::string> taken_;
};

/// Text that cannot end a comment or a string in any of the languages.
std::string harmless(std::string_view text);
/// "0 Pending, 1 Running"; empty for a number or a truth.
std::string legendOf(const ir::Variable& variable);
inline bool isTruth(const ir::Variable& variable) { return variable.size <= 2; }

/// A value that is only ever 0 or 1 is a truth, and any other is a number.
class Printer {
 public:
  struct Definition {
    std::string name;
    bool isTruth = false;
    std::string text;
  };

  /// `variables` has the text of each.
  Printer(const ir::System& system, const Syntax& syntax, const std::vector<std::string>& variables)
      : system_(system), syntax_(syntax), variables_(variables) {}

  /// Gives names to what `roots` use more than once, and to `kept`. Operands come first.
  std::vector<Definition> share(const std::vector<ir::NodeId>& roots,
                                const std::set<ir::NodeId>& kept = {});
  /// The same for an action and its `conditions`. After these definitions the conditions can be
  /// read, and then the assignments made one by one.
  std::vector<Definition> prepare(const ir::Action& action, std::vector<ir::NodeId> conditions);

  std::string truth(ir::NodeId id) const { return text(id, true); }
  std::string valueFor(std::size_t variable, ir::NodeId id) const {
    return text(id, isTruth(system_.variables[variable]));
  }

 private:
  bool isTruthNode(ir::NodeId id) const;
  std::string text(ir::NodeId id, bool asTruth) const;
  std::string spelledOut(ir::NodeId id) const;

  const ir::System& system_;
  const Syntax& syntax_;
  const std::vector<std::string>& variables_;
  std::map<ir::NodeId, std::string> names_;
};

/// The names of the variables, and of the goals.
struct Names {
  explicit Names(const ir::System& system);

  std::vector<std::string> variables;
  std::vector<std::string> goals;
};

/// For each goal, what reaches it when `action` is taken; `never` unless it is a step goal.
std::vector<ir::NodeId> stepConditions(const ir::System& system, std::size_t action);

}  // namespace podproof::exporting
