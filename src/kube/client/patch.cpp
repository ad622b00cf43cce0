#include "kube/client/patch.hpp"

#include <nlohmann/json.hpp>

#include "status/json.hpp"

namespace podproof::client {
namespace {

using nlohmann::json;

/// Null if there is none.
const json& memberOf(const json& object, const std::string& key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

/// The item of `list` that has the same `key` as `like`. Null if there is none.
const json& counterpart(const json& list, const std::string& key, const json& like) {
  static const json none;
  for (const json& item : list) {
    if (memberOf(item, key) == like.at(key)) return item;
  }
  return none;
}

/// The members that differ. Null removes one.
json changedMembers(const json& from, const json& to) {
  json changes = json::object();
  for (const auto& member : from.items()) {
    if (!to.contains(member.key())) changes[member.key()] = nullptr;
  }
  for (const auto& member : to.items()) {
    if (memberOf(from, member.key()) != member.value()) changes[member.key()] = member.value();
  }
  return changes;
}

/// The server merges conditions by their type, and each condition field by field.
void patchConditions(json& patch, const json& from, const json& to) {
  json changes = json::array();
  json order = json::array();
  for (const json& condition : to) {
    order.emplace_back()["type"] = condition.at("type");
    json changed = changedMembers(counterpart(from, "type", condition), condition);
    if (changed.empty()) continue;
    changed["type"] = condition.at("type");
    changes.push_back(std::move(changed));
  }
  for (const json& condition : from) {
    if (!counterpart(to, "type", condition).is_null()) continue;
    changes.push_back({{"type", condition.at("type")}, {"$patch", "delete"}});
  }
  patch.erase("conditions");
  if (changes.empty()) return;
  patch["conditions"] = std::move(changes);
  if (!order.empty()) patch["$setElementOrder/conditions"] = std::move(order);
}

/// Each new entry becomes the server's own, with the changes applied to it.
void keepUnknownFields(json& entries, const json& from, const json& onServer) {
  for (json& entry : entries) {
    json kept = counterpart(onServer, "name", entry);
    if (kept.is_null()) continue;
    const json changes = changedMembers(counterpart(from, "name", entry), entry);
    for (const auto& change : changes.items()) {
      if (change.value().is_null()) {
        kept.erase(change.key());
      } else {
        kept[change.key()] = change.value();
      }
    }
    entry = std::move(kept);
  }
}

}  // namespace

bool needsServerStatus(const ApiRequest& request) {
  const auto rewrites = [&](auto list) {
    const auto& from = request.fetched.*list;
    const auto& to = request.merged.*list;
    return !from.empty() && !to.empty() && from != to;
  };
  return rewrites(&PodStatus::containerStatuses) || rewrites(&PodStatus::initContainerStatuses) ||
         rewrites(&PodStatus::ephemeralContainerStatuses);
}

std::string statusPatch(const ApiRequest& request, const json& serverStatus) {
  const json from = json::parse(printPodStatus(request.fetched));
  const json to = json::parse(printPodStatus(request.merged));
  json patch = changedMembers(from, to);
  patchConditions(patch, memberOf(from, "conditions"), memberOf(to, "conditions"));
  for (const char* list :
       {"initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses"}) {
    if (!patch.contains(list)) continue;
    keepUnknownFields(patch[list], memberOf(from, list), memberOf(serverStatus, list));
  }
  // A list that kept the old address would bring it back, or make the status invalid.
  if (patch.contains("podIP")) patch["podIPs"] = nullptr;
  if (patch.contains("hostIP")) patch["hostIPs"] = nullptr;

  json body;
  body["metadata"]["uid"] = request.uid;
  body["metadata"]["resourceVersion"] = request.resourceVersion;
  body["status"] = std::move(patch);
  return status::printLine(body);
}

}  // namespace podproof::client
