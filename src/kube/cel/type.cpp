#include "kube/cel/type.hpp"

namespace podproof::cel {
namespace {

bool mayBeNull(const Type& type) {
  return type.kind == Kind::object || type.kind == Kind::optional || type.kind == Kind::duration ||
         isInstant(type.kind);
}

}  // namespace

const Object::Member* Object::member(std::string_view wanted) const {
  for (const Member& candidate : members) {
    if (candidate.name == wanted) return &candidate;
  }
  return nullptr;
}

std::string describe(const Type& type) {
  std::string text(type.kind == Kind::object ? type.object->name : nameOf(type.kind));
  for (const Type& part : type.of) text += (&part == &type.of.front() ? "<" : ",") + describe(part);
  return type.of.empty() ? text : text + ">";
}

std::optional<Type> join(const Type& a, const Type& b) {
  const auto yields = [](const Type& weak, const Type& strong) {
    return weak.kind == Kind::unknown || strong.kind == Kind::dyn ||
           (weak.kind == Kind::null && mayBeNull(strong)) ||
           (weak.kind == Kind::time && (isText(strong.kind) || isInstant(strong.kind)));
  };
  if (yields(a, b)) return b;
  if (yields(b, a)) return a;
  if (a.kind != b.kind || a.object != b.object) return {};
  Type both{a.kind, {}, a.object};
  for (std::size_t i = 0; i < a.of.size(); ++i) {
    std::optional<Type> part = join(a.of[i], b.of[i]);
    if (!part) return {};
    both.of.push_back(std::move(*part));
  }
  return both;
}

}  // namespace podproof::cel
