#include "kube/node_api/pod_requests.hpp"

#include <nlohmann/json.hpp>

#include "status/json.hpp"

namespace podproof::node_api {
namespace {

using nlohmann::json;

constexpr const char* ownFinalizer = "podproof/trace";

std::string pathOf(const PodMetadata& pod) {
  return "/api/v1/namespaces/" + client::urlEncoded(pod.namespaceName) + "/pods/" +
         client::urlEncoded(pod.name);
}

client::HttpRequest patchOf(const PodMetadata& pod, const char* part, json patch) {
  patch["metadata"]["uid"] = pod.uid;
  return {.method = "PATCH",
          .path = pathOf(pod) + part,
          .contentType = "application/strategic-merge-patch+json",
          .body = status::printLine(patch)};
}

/// In a patch, null removes a field.
void removeUnlessGiven(json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) object.emplace(key, nullptr);
}

}  // namespace

client::HttpRequest statusChange(const PodMetadata& pod, const PodStatus& from,
                                 const PodStatus& to) {
  json status = json::parse(printPodStatus(to));
  removeUnlessGiven(status, {"reason", "message", "containerStatuses", "initContainerStatuses"});
  json& conditions = status.emplace("conditions", json::array()).first.value();
  for (json& condition : conditions) removeUnlessGiven(condition, {"reason", "message"});
  for (const Condition& old : from.conditions) {
    if (to.condition(old.type) == nullptr)
      conditions.push_back({{"type", old.type}, {"$patch", "delete"}});
  }
  if (conditions.empty()) status.erase("conditions");
  if (!to.podIP.empty()) status["podIPs"] = {{{"ip", to.podIP}}};
  return patchOf(pod, "/status", {{"status", std::move(status)}});
}

client::HttpRequest deletion(const PodMetadata& pod, bool graceful) {
  json options{
      {"apiVersion", "v1"}, {"kind", "DeleteOptions"}, {"preconditions", {{"uid", pod.uid}}}};
  if (!graceful) options["gracePeriodSeconds"] = 0;
  return {"DELETE", pathOf(pod), "application/json", status::printLine(options)};
}

client::HttpRequest finalizerChange(const PodMetadata& pod, bool holds) {
  const char* key = holds ? "finalizers" : "$deleteFromPrimitiveList/finalizers";
  return patchOf(pod, "", {{"metadata", {{key, json::array({ownFinalizer})}}}});
}

client::HttpRequest binding(const PodMetadata& pod, const std::string& node) {
  const json body{{"apiVersion", "v1"},
                  {"kind", "Binding"},
                  {"metadata", {{"name", pod.name}, {"uid", pod.uid}}},
                  {"target", {{"kind", "Node"}, {"name", node}}}};
  return {"POST", pathOf(pod) + "/binding", "application/json", status::printLine(body)};
}

Wishes readWishes(std::string_view podJson) {
  const status::Field pod = status::parseObject(podJson, "pod");
  const auto texts = [](const status::Field& map) {
    std::map<std::string, std::string> read;
    map.forEachMember(
        [&](std::string_view key, const status::Field& value) { read.emplace(key, value.text()); });
    return read;
  };
  return {texts(pod["metadata"]["annotations"]), texts(pod["spec"]["nodeSelector"]),
          pod["spec"]["schedulerName"].text()};
}

}  // namespace podproof::node_api
