#include "jobs/sweep/fingerprint.hpp"

#include <fmt/format.h>

#include "formats/seal.hpp"

namespace podproof::sweep {

std::string fingerprintOf(const ir::System& system) {
  std::vector<std::uint64_t> hashes;
  for (ir::NodeId id = 0; id < system.expressions.size(); ++id) {
    const ir::Node& node = system.expressions[id];
    if (ir::isConstant(id) || node.op == ir::Op::variable) {
      hashes.push_back(ir::isConstant(id) ? id : ir::valueLimit + node.a);
      continue;
    }
    std::uint64_t a = hashes[node.a];
    std::uint64_t b = hashes[node.b];
    const bool commutes =
        node.op == ir::Op::both || node.op == ir::Op::either || node.op == ir::Op::equal;
    if (commutes && a > b) std::swap(a, b);
    hashes.push_back(
        spec::hashOf(fmt::format("{} {} {} {}", static_cast<int>(node.op), a, b, hashes[node.c])));
  }

  std::string text;
  for (const ir::Variable& variable : system.variables)
    text += fmt::format("{} {};", variable.size, variable.initial);
  for (const ir::Action& action : system.actions) {
    text += fmt::format("{} {};", action.fair, hashes[action.guard]);
    for (const auto& [variable, value] : action.assignments)
      text += fmt::format("{}={};", variable, hashes[value]);
  }
  for (const ir::Goal& goal : system.goals) {
    text += fmt::format("{} {};", static_cast<int>(goal.kind), hashes[goal.condition]);
    for (const ir::NodeId id : goal.onAction) text += fmt::format("{};", hashes[id]);
  }
  return fmt::format("{:016x}", spec::hashOf(text));
}

}  // namespace podproof::sweep
