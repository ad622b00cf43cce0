#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "kube/cel/functions.hpp"
#include "kube/cel/program.hpp"
#include "kube/cel/schema.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cel {
namespace {

struct Special {
  std::string_view name;
  Op op;
};

constexpr Special relations[] = {
    {"==", Op::equal},  {"!=", Op::notEqual},       {"<", Op::less}, {"<=", Op::lessOrEqual},
    {">", Op::greater}, {">=", Op::greaterOrEqual}, {"in", Op::in}};
constexpr Special macros[] = {{"all", Op::all},
                              {"exists", Op::exists},
                              {"exists_one", Op::existsOne},
                              {"existsOne", Op::existsOne},
                              {"filter", Op::filter},
                              {"map", Op::transform},
                              {"optMap", Op::optMap},
                              {"optFlatMap", Op::optFlatMap}};
constexpr Special lazyMethods[] = {{"orValue", Op::orValue}, {"or", Op::orOptional}};

/// Gives a call the operation of its name, if the table has it.
bool adopt(std::span<const Special> table, Expr& call) {
  const auto found = std::ranges::find(table, call.name, &Special::name);
  if (found != table.end()) call.op = found->op;
  return found != table.end();
}

[[noreturn]] void refuseUnknown(const Expr& expr, std::string_view what,
                                const std::vector<std::string>& choices) {
  try {
    throwUnknown(what, expr.name, choices);
  } catch (const InputError& error) {
    throw Mistake{expr.at, error.what()};
  }
}

/// Where an expression begins, which is before its operator.
std::size_t startOf(const Expr& expr) {
  return expr.operands.empty() ? expr.at : std::min(expr.at, startOf(expr.operands[0]));
}

const char* hintFor(const Type& found) {
  if (found.kind == Kind::optional) return "; use orValue() or hasValue() on an optional";
  return found.kind == Kind::null ? "; has() tells whether a field is set" : "";
}

[[noreturn]] void refuseType(const Expr& expr, std::string_view wanted) {
  throw Mistake{startOf(expr), fmt::format("expected {}, found {}{}", wanted, describe(expr.type),
                                           hintFor(expr.type))};
}

/// The type that `expr` has in common with `wanted`.
Type require(const Expr& expr, const Type& wanted) {
  std::optional<Type> both = join(wanted, expr.type);
  if (!both) refuseType(expr, describe(wanted));
  return std::move(*both);
}

Type optionalOf(Type item) { return {Kind::optional, {std::move(item)}}; }

/// What an optional holds.
Type contentOf(const Expr& expr) {
  if (expr.type.isOpen()) return expr.type;
  if (expr.type.kind != Kind::optional) refuseType(expr, "an optional, such as self.?status");
  return expr.type.item();
}

std::size_t depthOf(const Type& type) { return type.of.empty() ? 1 : 1 + depthOf(type.item()); }

bool haveOrder(const Type& a, const Type& b) {
  const auto ordered = [](const Type& type) {
    return type.isOpen() || (type.kind >= Kind::boolean && type.kind <= Kind::duration);
  };
  return ordered(a) && ordered(b) && ((isNumber(a.kind) && isNumber(b.kind)) || join(a, b));
}

/// `bound` is what T stands for so far.
bool accepts(const Type& parameter, const Type& given, Type& bound) {
  if (parameter.kind == Kind::parameter) {
    const std::optional<Type> both = join(bound, given);
    if (both) bound = *both;
    return both.has_value();
  }
  if (!given.isOpen() && !fits(given.kind, parameter.kind)) return false;
  for (std::size_t i = 0; i < parameter.of.size(); ++i) {
    if (!accepts(parameter.of[i], given.isOpen() ? given : given.of[i], bound)) return false;
  }
  return true;
}

Type substituted(Type type, const Type& bound) {
  if (type.kind == Kind::parameter) return bound;
  for (Type& part : type.of) part = substituted(part, bound);
  return type;
}

[[noreturn]] void refuseFunction(const Expr& call) {
  std::set<std::string> names{"has", "matches"};
  for (const Special& macro : macros) names.emplace(macro.name);
  for (const Special& method : lazyMethods) names.emplace(method.name);
  std::vector<std::string> forms, given;
  for (const Overload& overload : allOverloads()) {
    if (overload.name.front() >= 'a') names.emplace(overload.name);
    if (overload.name == call.name)
      forms.emplace_back(overload.signature.substr(0, overload.signature.rfind(' ')));
  }
  if (forms.empty()) refuseUnknown(call, "function", {names.begin(), names.end()});
  for (const Expr& operand : call.operands) given.push_back(describe(operand.type));
  const std::string receiver = call.isMethod ? given.front() + "." : "";
  if (call.isMethod) given.erase(given.begin());
  throw Mistake{call.at, fmt::format("there is no {}{}({}){}; valid choices: {}", receiver,
                                     call.name, podproof::join(given, ", "),
                                     call.operands.empty() ? "" : hintFor(call.operands[0].type),
                                     podproof::join(forms, ", "))};
}

Type resolve(Expr& call) {
  std::optional<Type> result;
  const bool open =
      std::ranges::any_of(call.operands, [](const Expr& operand) { return operand.type.isOpen(); });
  for (const Overload& overload : allOverloads()) {
    if (overload.name != call.name || overload.isMethod != call.isMethod) continue;
    Type bound{Kind::unknown};
    const auto takes = [&](const Type& parameter, const Expr& operand) {
      return accepts(parameter, operand.type, bound);
    };
    if (!std::ranges::equal(overload.parameters, call.operands, takes)) continue;
    call.overloads.push_back(&overload);
    const Type gives = substituted(overload.result, bound);
    result = !result || result->kind == gives.kind ? gives : Type{Kind::dyn};
    if (!open) break;
  }
  if (!result) refuseFunction(call);
  return *result;
}

Type checkRelation(const Expr& relation) {
  const Expr &left = relation.operands[0], &right = relation.operands[1];
  if (relation.op == Op::in) {
    if (right.type.kind == Kind::list || right.type.kind == Kind::map) {
      require(left, right.type.of.front());
    } else if (!right.type.isOpen()) {
      refuseType(right, "a list or a map");
    }
  } else if (relation.op <= Op::notEqual ? !join(left.type, right.type)
                                         : !haveOrder(left.type, right.type)) {
    const char* hint = hintFor(*hintFor(left.type) != '\0' ? left.type : right.type);
    throw Mistake{relation.at, fmt::format("{} cannot compare {} with {}{}", relation.name,
                                           describe(left.type), describe(right.type), hint)};
  }
  return {Kind::boolean};
}

Type fieldOf(const Type& holder, Expr& select) {
  if (holder.isOpen()) return {Kind::dyn};
  if (holder.kind == Kind::map && join(holder.of.front(), {Kind::string})) return holder.item();
  if (holder.kind != Kind::object) {
    throw Mistake{
        select.at,
        fmt::format("{} has no field '{}'{}", describe(holder), select.name,
                    holder.kind == Kind::list ? "; use all(), exists() or an index" : "")};
  }
  // Kubernetes' way around CEL's reserved word.
  if (select.name == "__namespace__") select.name = "namespace";
  if (const Object::Member* member = holder.object->member(select.name)) return member->type;
  std::vector<std::string> names;
  names.reserve(holder.object->members.size());
  for (const Object::Member& member : holder.object->members) names.emplace_back(member.name);
  refuseUnknown(select, fmt::format("{} field", holder.object->name), names);
}

Type itemOf(const Type& holder, const Expr& index) {
  if (holder.isOpen()) return {Kind::dyn};
  if (holder.kind != Kind::list && holder.kind != Kind::map)
    refuseType(index.operands[0], "a list or a map before [");
  require(index.operands[1], holder.kind == Kind::list ? Type{Kind::integer} : holder.of.front());
  return holder.item();
}

/// After an optional, each further step is optional too.
Type checkAccess(Expr& access) {
  const Type& outer = access.operands[0].type;
  const bool wrapped = outer.kind == Kind::optional;
  const Type& holder = wrapped ? outer.item() : outer;
  const Type part = access.op == Op::select ? fieldOf(holder, access) : itemOf(holder, access);
  return wrapped || access.asksOptional ? optionalOf(part) : part;
}

/// As in Kubernetes, the items of a literal are of one type.
Type commonType(const Expr& literal, std::size_t first, std::size_t stride) {
  Type common{Kind::unknown};
  for (std::size_t i = first; i < literal.operands.size(); i += stride) {
    const Expr& item = literal.operands[i];
    const std::optional<Type> both = join(common, item.mayBeLeftOut ? contentOf(item) : item.type);
    if (!both) refuseType(item, describe(common) + " like the items before it");
    common = *both;
  }
  return common;
}

Type checkMapLiteral(const Expr& map) {
  const Type key = commonType(map, 0, 2);
  if (!key.isOpen() && !isText(key.kind) && (key.kind < Kind::boolean || key.kind > Kind::natural))
    refuseType(map.operands[0], "a string, an int, a uint or a bool as the key");
  return {Kind::map, {key, commonType(map, 1, 2)}};
}

class Checker {
 public:
  explicit Checker(Program& program) : program_(program) {
    bind("self", podType());
    bind("oldSelf", podType());
  }

  void check(Expr& expr) {
    expr.type = typeOf(expr);
    if (depthOf(expr.type) > limits::nesting) refuseNesting(expr.at);
  }

 private:
  void bind(const std::string& name, const Type& type) {
    scope_.emplace_back(name, type);
    program_.slots = std::max(program_.slots, scope_.size());
  }

  Type typeOf(Expr& expr) {
    if (expr.op == Op::call) return checkCall(expr);
    std::vector<Expr>& operands = expr.operands;
    for (Expr& operand : operands) check(operand);
    switch (expr.op) {
      case Op::literal: return {expr.value.kind};
      case Op::variable: return checkName(expr);
      case Op::select: {
        Type field = checkAccess(expr);
        expr.value = program_.constants.string(expr.name);
        return field;
      }
      case Op::index: return checkAccess(expr);
      case Op::list: return {Kind::list, {commonType(expr, 0, 1)}};
      case Op::map: return checkMapLiteral(expr);
      case Op::conditional:
        require(operands[0], {Kind::boolean});
        return require(operands[2], operands[1].type);
      default:
        for (const Expr& operand : operands) require(operand, {Kind::boolean});
        return {Kind::boolean};
    }
  }

  Type checkName(Expr& name) {
    const auto constant = [&](const Value& value) {
      name.op = Op::literal;
      name.value = value;
      return Type{value.kind};
    };
    if (name.name == "true" || name.name == "false") return constant(boolean(name.name == "true"));
    if (name.name == "null") return constant({});
    std::vector<std::string> known{"true", "false", "null"};
    for (name.slot = scope_.size(); name.slot-- > 0;) {
      if (scope_[name.slot].first == name.name) return scope_[name.slot].second;
      known.insert(known.begin(), scope_[name.slot].first);
    }
    using enum Kind;
    for (const Kind kind : {null, boolean, integer, natural, real, string, type, list, map}) {
      if (nameOf(kind) == name.name) return constant(viewOf(nameOf(kind), type));
    }
    refuseUnknown(name, "name", known);
  }

  Type checkCall(Expr& call) {
    std::vector<Expr>& operands = call.operands;
    if (call.isMethod && adopt(macros, call)) return checkMacro(call);
    if (call.isMethod && namesLibrary(operands[0])) {
      call.name = operands[0].name + "." + call.name;
      call.isMethod = false;
      operands.erase(operands.begin());
    }
    for (Expr& operand : operands) check(operand);
    if (call.name == "has") return checkHas(call);
    if (call.name == "matches") {
      if (operands.size() != 2) throw Mistake{call.at, "write it as text.matches(pattern)"};
      for (const Expr& operand : operands) {
        if (!operand.type.isOpen() && !isText(operand.type.kind)) refuseType(operand, "string");
      }
      call.op = Op::matches;
      return {Kind::boolean};
    }
    if (!call.isMethod && operands.size() == 2 && adopt(relations, call))
      return checkRelation(call);
    if (adopt(lazyMethods, call)) {
      if (!call.isMethod || operands.size() != 2)
        throw Mistake{call.at, fmt::format("write it as optional.{}(other)", call.name)};
      const Type content = contentOf(operands[0]);
      return require(operands[1], call.op == Op::orValue ? content : optionalOf(content));
    }
    if (adopt(macros, call))
      throw Mistake{call.at, fmt::format("write it as list.{}(x, ..)", call.name)};
    return resolve(call);
  }

  bool namesLibrary(const Expr& receiver) const {
    return receiver.op == Op::variable &&
           (receiver.name == "optional" || receiver.name == "sets") &&
           std::ranges::none_of(scope_, [&](const auto& in) { return in.first == receiver.name; });
  }

  static Type checkHas(Expr& call) {
    if (call.isMethod || call.operands.size() != 1 || call.operands[0].op != Op::select ||
        call.operands[0].asksOptional) {
      throw Mistake{call.at,
                    "has() takes one field, as in has(self.status.reason); for a key of a map, "
                    "write 'key' in map"};
    }
    Expr select = std::move(call.operands[0]);
    select.op = Op::has;
    select.mayBeLeftOut = call.mayBeLeftOut;
    call = std::move(select);
    return {Kind::boolean};
  }

  Type checkMacro(Expr& macro) {
    std::vector<Expr>& operands = macro.operands;
    macro.bindsTwo = operands.size() == 4 && macro.op <= Op::existsOne;
    const std::ptrdiff_t names = macro.bindsTwo ? 2 : 1;
    const bool filters = operands.size() == 4 && macro.op == Op::transform;
    const auto isName = [](const Expr& expr) { return expr.op == Op::variable; };
    if ((operands.size() != 3 && !macro.bindsTwo && !filters) ||
        !std::all_of(operands.begin() + 1, operands.begin() + 1 + names, isName)) {
      throw Mistake{macro.at, fmt::format("{0}() takes a name and an expression, as in {0}(x, ..)",
                                          macro.name)};
    }
    check(operands[0]);
    macro.slot = scope_.size();
    bindVariables(macro);
    operands.erase(operands.begin() + 1, operands.begin() + 1 + names);
    for (std::size_t i = 1; i < operands.size(); ++i) check(operands[i]);
    const Type first = scope_[macro.slot].second;
    scope_.resize(macro.slot);

    if (macro.op <= Op::filter || filters) require(operands[1], {Kind::boolean});
    switch (macro.op) {
      case Op::filter: return {Kind::list, {first}};
      case Op::transform: return {Kind::list, {operands.back().type}};
      case Op::optMap: return optionalOf(operands[1].type);
      case Op::optFlatMap: return optionalOf(contentOf(operands[1]));
      default: return {Kind::boolean};
    }
  }

  void bindVariables(const Expr& macro) {
    const Expr& receiver = macro.operands[0];
    const Type& range = receiver.type;
    const std::string &first = macro.operands[1].name, &second = macro.operands[2].name;
    if (macro.op >= Op::optMap) return bind(first, contentOf(receiver));
    if (!range.isOpen() && range.kind != Kind::list && range.kind != Kind::map)
      refuseType(receiver, fmt::format("a list or a map before {}()", macro.name));
    const bool indexed = macro.bindsTwo && range.kind == Kind::list;
    bind(first, range.isOpen() ? Type() : indexed ? Type{Kind::integer} : range.of.front());
    if (macro.bindsTwo) bind(second, range.isOpen() ? Type() : range.item());
  }

  Program& program_;
  /// By slot.
  std::vector<std::pair<std::string, Type>> scope_;
};

}  // namespace

void check(Program& program) {
  Checker(program).check(program.root);
  if (!join(program.root.type, {Kind::boolean})) refuseType(program.root, "a bool as the result");
}

}  // namespace podproof::cel
