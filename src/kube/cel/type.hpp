#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kube/cel/value.hpp"

namespace podproof::cel {

struct Object;

struct Type {
  Kind kind = Kind::dyn;
  /// A list's or an optional's item; a map's key and item.
  std::vector<Type> of;
  const Object* object = nullptr;

  const Type& item() const { return of.back(); }
  /// Only its value can tell what it is.
  bool isOpen() const { return kind == Kind::dyn || kind == Kind::unknown; }
};

/// A struct of the Kubernetes API.
struct Object {
  struct Member {
    std::string_view name;
    Type type;
  };

  std::string_view name;
  std::vector<Member> members;

  /// Null if it has none.
  const Member* member(std::string_view wanted) const;
};

/// As `parseType` reads it.
std::string describe(const Type& type);
/// The type that both can be taken as, if there is one.
std::optional<Type> join(const Type& a, const Type& b);

}  // namespace podproof::cel
