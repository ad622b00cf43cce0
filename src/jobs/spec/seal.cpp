#include "jobs/spec/seal.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace podproof::spec {
namespace {

constexpr std::string_view opening = "<!-- podproof spec ";

/// CRC-64/ECMA, which is the same on every machine.
std::uint64_t hashOf(std::string_view text) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693> crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

}  // namespace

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
        hashOf(fmt::format("{} {} {} {}", static_cast<int>(node.op), a, b, hashes[node.c])));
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
  return fmt::format("{:016x}", hashOf(text));
}

std::string sealed(const std::string& content, std::string_view sources) {
  return fmt::format("{}{}{:016x} {:016x} -->\n", content, opening, hashOf(sources),
                     hashOf(content));
}

bool isSealed(const std::string& file, std::string_view sources) {
  return file == sealed(file.substr(0, file.rfind(opening)), sources);
}

}  // namespace podproof::spec
