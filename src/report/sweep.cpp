#include "report/sweep.hpp"

#include <fmt/core.h>

#include "model/names.hpp"

namespace podproof::report {
namespace {

using check::Verdict;
using sweep::Cell;
using sweep::Matrix;

char signOf(const Cell& cell) {
  if (cell.verdict == Verdict::holds) return '.';
  return cell.verdict == Verdict::violated ? 'X' : '?';
}

/// Two lines, with each release's minor above its patch.
std::string heading(const Matrix& matrix, const std::vector<std::size_t>& columns,
                    std::size_t width) {
  std::string minors = fmt::format("{:>{}}", "1.", width);
  std::string patches = fmt::format("{:>{}}", "patch", width);
  for (const std::size_t column : columns) {
    const auto version = model::Release::parse(matrix.plan.releases[column].front()).version();
    minors += version ? fmt::format("{:>3}", version->minor) : " ref";
    patches += version ? fmt::format("{:>3}", version->patch) : "";
  }
  return minors + "\n" + patches + "\n";
}

}  // namespace

std::string matrixText(const Matrix& matrix) {
  const sweep::Plan& plan = matrix.plan;
  std::string text;
  for (const std::string& pod : plan.pods) text += "pod: " + printable(pod) + "\n";
  if (!matrix.reductions.empty()) text += describe(matrix.reductions) + "\n";
  if (matrix.shard.count > 1)
    text += fmt::format("shard {} of {}\n", matrix.shard.index, matrix.shard.count);
  std::vector<std::size_t> columns;
  for (std::size_t release = 0; release < plan.releases.size(); ++release) {
    if (matrix.shard.has(release)) columns.push_back(release);
  }
  std::size_t width = std::string_view("assumption").size();
  for (const std::string& name : plan.properties) width = std::max(width, name.size() + 2);

  text += "\n" + heading(matrix, columns, width);
  std::optional<model::Standing> standing;
  for (std::size_t i = 0; i < plan.properties.size(); ++i) {
    if (const auto next = model::propertyNamed(plan.properties[i]).standing; next != standing) {
      standing = next;
      text += model::nameOf(next) + "\n";
    }
    text += fmt::format("  {:<{}}", plan.properties[i], width - 2);
    for (const std::size_t column : columns)
      text += fmt::format("{:>3}", signOf(matrix.cells.at({column, i})));
    text += "\n";
  }

  text +=
      "\n. holds for these pods, within their bounds   X violated (a witness: never reached)   "
      "? inconclusive\n";
  for (const std::size_t column : columns) {
    const std::vector<std::string>& names = plan.releases[column];
    if (names.size() > 1) {
      text += fmt::format("{} also stands for {}\n", names.front(),
                          join({names.begin() + 1, names.end()}, ", "));
    }
  }
  return text;
}

}  // namespace podproof::report
