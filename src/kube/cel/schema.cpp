#include "kube/cel/schema.hpp"

#include <map>
#include <stdexcept>

namespace podproof::cel {
namespace {

using Objects = std::map<std::string_view, Object>;

/// Adds an object when it is first named, since its members may come later.
Type takeType(std::string_view& text, Objects& objects) {
  const std::string_view name = text.substr(0, text.find_first_of("<,>().: \n"));
  if (name.empty()) throw std::logic_error("no type at " + std::string(text));
  text.remove_prefix(name.size());
  Type type{Kind::object};
  for (int kind = 0; kind <= static_cast<int>(Kind::parameter); ++kind) {
    if (nameOf(static_cast<Kind>(kind)) == name) type.kind = static_cast<Kind>(kind);
  }
  if (type.kind == Kind::object)
    type.object = &objects.try_emplace(name, Object{name}).first->second;
  if (!text.starts_with('<')) return type;
  while (!text.starts_with('>')) {
    text.remove_prefix(1);
    type.of.push_back(takeType(text, objects));
  }
  text.remove_prefix(1);
  return type;
}

/// An object's name starts a line, and each " name:type" after it is a member.
Objects readObjects(std::string_view text) {
  Objects objects;
  Object* current = nullptr;
  while (!text.empty()) {
    if (text.starts_with('\n')) {
      text.remove_prefix(1);
    } else if (text.starts_with(' ') && current != nullptr) {
      text.remove_prefix(text.find_first_not_of(' '));
      const std::string_view name = text.substr(0, text.find(':'));
      text.remove_prefix(name.size() + 1);
      current->members.push_back({name, takeType(text, objects)});
    } else {
      current = &objects.at(takeType(text, objects).object->name);
    }
  }
  return objects;
}

}  // namespace

const Type& podType() {
  static const Objects objects = readObjects(
#include "pod_schema.txt.inc"
  );
  static const Type pod{Kind::object, {}, &objects.at("Pod")};
  return pod;
}

Type parseType(std::string_view& text) {
  Objects named;
  Type type = takeType(text, named);
  if (!named.empty()) throw std::logic_error("no type " + std::string(named.begin()->first));
  return type;
}

}  // namespace podproof::cel
