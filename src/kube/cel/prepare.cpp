#include <algorithm>

#include "kube/cel/functions.hpp"
#include "kube/cel/pattern.hpp"
#include "kube/cel/program.hpp"
#include "kube/cel/times.hpp"
#include "support/text.hpp"

namespace podproof::cel {
namespace {

bool isConstant(const Expr& expr) { return expr.op == Op::literal && !expr.mayBeLeftOut; }
bool isConstantText(const Expr& expr) { return isConstant(expr) && isText(expr.value.kind); }

/// As in Kubernetes, a bad pattern, time or duration is a mistake even where it is never reached.
void fold(Expr& expr, Heap& constants) {
  std::vector<Expr>& operands = expr.operands;
  for (Expr& operand : operands) fold(operand, constants);
  if (expr.op == Op::matches && isConstantText(operands[1])) {
    expr.pattern = std::make_shared<Pattern>(operands[1].value.text(), constants);
    if (const std::string fault = expr.pattern->fault(); !fault.empty())
      throw Mistake{operands[1].at, printable(fault)};
  } else if (expr.op == Op::list && std::ranges::all_of(operands, isConstant)) {
    Value* items = constants.values(operands.size());
    std::ranges::transform(operands, items, &Expr::value);
    expr.value = composite(Kind::list, items, operands.size());
    expr.op = Op::literal;
  } else if (expr.op == Op::call && (expr.name == "timestamp" || expr.name == "duration") &&
             isConstant(operands[0])) {
    expr.value = dispatch(expr.overloads, {&operands[0].value, 1}, constants);
    if (expr.value.failed()) throw Mistake{operands[0].at, printable(expr.value.text())};
    expr.op = Op::literal;
  } else if (expr.op == Op::call && expr.name.starts_with("get") && operands.size() == 2 &&
             isConstantText(operands[1]) && !parseZone(operands[1].value.text())) {
    throw Mistake{operands[1].at, "a time zone is 'UTC' or an offset such as '+05:30'"};
  }
}

}  // namespace

void prepare(Program& program) { fold(program.root, program.constants); }

}  // namespace podproof::cel
