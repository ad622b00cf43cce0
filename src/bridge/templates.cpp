#include "bridge/templates.hpp"

#include <algorithm>
#include <map>

namespace podproof::bridge {
namespace {

using kube::Value;

/// Aliases can make a small file an endless tree.
constexpr std::size_t mostVisitedValues = 2'000'000;

const std::map<std::string, std::vector<std::string>> builtInWays = {
    {"Pod", {"spec"}},
    {"Deployment", {"spec", "template", "spec"}},
    {"StatefulSet", {"spec", "template", "spec"}},
    {"DaemonSet", {"spec", "template", "spec"}},
    {"ReplicaSet", {"spec", "template", "spec"}},
    {"Job", {"spec", "template", "spec"}},
    {"CronJob", {"spec", "jobTemplate", "spec", "template", "spec"}},
};

/// The group of a custom resource has a dot.
bool isBuiltIn(const Object& object) {
  return builtInWays.contains(object.kind) &&
         object.value.textOf("apiVersion").find('.') == std::string_view::npos;
}

void spend(std::size_t& visited, const Value& at) {
  if (++visited > mostVisitedValues)
    at.fail("comes after " + withCommas(mostVisitedValues) + " values, which is the limit");
}

void unpack(const Value& value, const std::string& listed, std::vector<Object>& objects,
            std::size_t& visited) {
  spend(visited, value);
  if (!value.isList() && !value.isMap())
    value.fail("expected a Kubernetes object, with kind and spec");
  const std::string kind = value.isMap() ? value["kind"].text(listed) : "";
  const bool isTyped = kind.ends_with("List");
  const Value items = value.isList() ? value : value[kind == "Template" ? "objects" : "items"];
  if (items.isList() || (isTyped && !value["spec"].present())) {
    for (const Value& item : items.items())
      unpack(item.required(), isTyped ? kind.substr(0, kind.size() - 4) : "", objects, visited);
  } else if (value["object"].isMap() && kind.empty()) {
    unpack(value["object"], "", objects, visited);
  } else {
    const bool isBarePod = kind.empty() && value["spec"].find("containers");
    objects.push_back({value, isBarePod ? "Pod" : kind});
  }
}

class Finder {
 public:
  explicit Finder(std::string name) : name_(std::move(name)) {}

  void search(const Value& map, const std::string& path, const std::string& label) {
    spend(visited_, map);
    if (isPodSpec(map)) return add(map, label);
    map.forEachMember([&](std::string_view name, const Value& member) {
      const std::string key(name);
      if (key == "metadata" || key == "status") return;
      way_.push_back({map, key, path});
      const bool isPlumbing = key == "spec" || key == "template";
      if (member.isMap()) search(member, path + key + ".", isPlumbing ? label : key);
      if (member.isList()) searchItems(member, path + key + "[].", key);
      way_.pop_back();
    });
  }

  void followBuiltIn(const Object& object) {
    Value at = object.value;
    std::string path;
    for (const std::string& key : builtInWays.at(object.kind)) {
      way_.push_back({at, key, path});
      at = at[key].required();
      path += key + ".";
    }
    add(at, "");
    found_.back().builtInKind = object.kind;
  }

  std::vector<PodTemplate> take() {
    if (found_.size() == 1) found_[0].name = name_;
    return std::move(found_);
  }

 private:
  /// Other lists are also called `containers`, such as those of metrics and of overrides.
  bool isPodSpec(const Value& map) const {
    const std::optional<Value> containers = map.find("containers");
    if (!containers || !containers->isList()) return false;
    const bool isInTemplate = way_.size() > 1 && way_.back().key == "spec" &&
                              way_.rbegin()[1].key.find("emplate") != std::string::npos;
    const std::vector<Value> items = containers->items();
    return !items.empty() && (isInTemplate || std::ranges::any_of(items, [](const Value& item) {
                                return item.find("image").has_value();
                              }));
  }

  void searchItems(const Value& list, const std::string& path, const std::string& key) {
    std::size_t number = 0;
    list.forEachItem([&](const Value& item) {
      spend(visited_, item);
      const std::string fallback = key + "[" + std::to_string(number++) + "]";
      const std::string name(item.textOf("name"));
      if (item.isMap()) search(item, path, name.empty() ? fallback : name);
    });
  }

  void add(const Value& spec, const std::string& label) {
    const bool hasMetadata = !way_.empty() && way_.back().key == "spec";
    found_.push_back({label.empty() ? name_ : name_ + "/" + label, "",
                      hasMetadata ? way_.back().map["metadata"] : Value(), spec, way_});
  }

  std::string name_;
  std::vector<PodTemplate::Step> way_;
  std::vector<PodTemplate> found_;
  std::size_t visited_ = 0;
};

}  // namespace

std::vector<Object> objectsOf(const std::vector<Value>& documents) {
  std::vector<Object> objects;
  std::size_t visited = 0;
  for (const Value& document : documents) unpack(document, "", objects, visited);
  return objects;
}

std::string PodTemplate::specPath() const {
  return way.empty() ? "" : way.back().path + way.back().key + ".";
}

Value PodTemplate::jobSpec() const {
  if (way.size() < 2) return {};
  const Value& holder = way.rbegin()[1].map;
  const auto has = [&](const char* key) { return holder.find(key).has_value(); };
  const bool isJob = builtInKind.ends_with("Job") || has("backoffLimit") || has("completions") ||
                     has("parallelism") || has("podFailurePolicy");
  return isJob ? holder : Value();
}

std::vector<PodTemplate> templatesIn(const Object& object) {
  const Value metadata = object.value["metadata"];
  Finder finder(object.kind + "/" +
                metadata["name"].text(metadata["generateName"].text("unnamed")));
  if (isBuiltIn(object)) {
    finder.followBuiltIn(object);
  } else {
    finder.search(object.value, "", "");
  }
  return finder.take();
}

}  // namespace podproof::bridge
