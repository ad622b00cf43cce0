#include "kube/node_api/membership.hpp"

#include <nlohmann/json.hpp>

#include "kube/client/failure.hpp"
#include "support/error.hpp"
#include "support/fields/time.hpp"
#include "support/text.hpp"

namespace podproof::node_api {
namespace {

using nlohmann::json;

// The kubelet's defaults.
constexpr std::chrono::seconds renewalPeriod{10};
constexpr int leaseSeconds = 40;

constexpr const char* nodesPath = "/api/v1/nodes";
constexpr const char* leasesPath = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

std::string timeNow() {
  return fields::printTime(
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

/// Null if there is no such object.
json ask(client::Channel& channel, const std::string& method, const std::string& path,
         const json& body = {}) {
  const client::HttpResponse response = channel.perform(
      {.method = method,
       .path = path,
       .contentType = method == "PATCH" ? "application/merge-patch+json" : "application/json",
       .body = body.is_null() ? "" : status::printLine(body)});
  if (response.code == 404 && method != "POST") return {};
  json answer = json::parse(response.body, nullptr, false);
  if (response.code / 100 == 2 && answer.is_object()) return answer;
  const std::string cause = response.code / 100 == 2 ? "the answer is no JSON object"
                                                     : client::failureOf(response).description;
  throw InputError(printable(method + " " + path + ": " + cause));
}

std::string textAt(const json& object, const std::string& pointer) {
  const json::json_pointer place(pointer);
  return object.contains(place) && object[place].is_string() ? object[place].get<std::string>()
                                                             : "";
}

json readyStatus(const NodeInfo& node) {
  const json room{{"cpu", "100k"}, {"memory", "1Pi"}, {"ephemeral-storage", "1Pi"}, {"pods", "1M"}};
  json conditions;
  for (const std::string type : {"MemoryPressure", "DiskPressure", "PIDPressure", "Ready"}) {
    conditions.push_back({{"type", type},
                          {"status", type == "Ready" ? "True" : "False"},
                          {"reason", "Simulated"},
                          {"lastHeartbeatTime", timeNow()},
                          {"lastTransitionTime", timeNow()}});
  }
  return {{"capacity", room},
          {"allocatable", room},
          {"conditions", conditions},
          {"addresses", {{{"type", "InternalIP"}, {"address", node.address}}}},
          {"nodeInfo",
           {{"kubeletVersion", "v" + node.release},
            {"containerRuntimeVersion", "podproof://simulated"},
            {"operatingSystem", "linux"},
            {"architecture", "amd64"}}}};
}

json newNode(const NodeInfo& node) {
  const json labels{{simulatedLabel, "true"},
                    {"kubernetes.io/hostname", node.name.substr(0, 63)},
                    {"kubernetes.io/os", "linux"},
                    {"kubernetes.io/arch", "amd64"}};
  // So that a real scheduler sends it no pod that is meant to run.
  const json taint{{"key", simulatedLabel}, {"effect", "NoSchedule"}};
  return {{"apiVersion", "v1"},
          {"kind", "Node"},
          {"metadata", {{"name", node.name}, {"labels", labels}}},
          {"spec", {{"taints", json::array({taint})}}},
          {"status", readyStatus(node)}};
}

void renewLease(client::Channel& channel, const NodeInfo& node, const std::string& uid) {
  std::string time = timeNow();
  time.insert(time.size() - 1, ".000000");
  const json owner{{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node.name}, {"uid", uid}};
  const json lease{{"metadata", {{"name", node.name}, {"ownerReferences", json::array({owner})}}},
                   {"spec",
                    {{"holderIdentity", node.name},
                     {"leaseDurationSeconds", leaseSeconds},
                     {"renewTime", time}}}};
  const std::string path = leasesPath + ("/" + client::urlEncoded(node.name));
  if (ask(channel, "PATCH", path, lease).is_null()) ask(channel, "POST", leasesPath, lease);
}

bool isReadyAs(const json& object, const NodeInfo& node) {
  return textAt(object, "/status/nodeInfo/kubeletVersion") == "v" + node.release &&
         std::ranges::any_of(object.value("/status/conditions"_json_pointer, json()),
                             [](const json& condition) {
                               return textAt(condition, "/type") == "Ready" &&
                                      textAt(condition, "/status") == "True";
                             });
}

}  // namespace

std::string serverRelease(client::Channel& channel) {
  const std::string version = textAt(ask(channel, "GET", "/version"), "/gitVersion");
  return version.substr(version.starts_with('v') ? 1 : 0);
}

void join(client::Channel& channel, const NodeInfo& node) {
  const std::string path = nodesPath + ("/" + client::urlEncoded(node.name));
  json object = ask(channel, "GET", path);
  if (object.is_null()) object = ask(channel, "POST", nodesPath, newNode(node));
  if (textAt(object, "/metadata/labels/podproof~1simulated") != "true") {
    throw InputError("the node '" + printable(node.name) + "' exists, and lacks the label " +
                     simulatedLabel + "=true; choose another --name");
  }
  const std::string uid = textAt(object, "/metadata/uid");
  renewLease(channel, node, uid);
  if (!isReadyAs(object, node))
    ask(channel, "PATCH", path + "/status",
        {{"metadata", {{"uid", uid}}}, {"status", readyStatus(node)}});
}

void stayReady(client::Channel channel, const NodeInfo& node) {
  while (channel.cancellation.sleepUntil(client::Steady::now() + renewalPeriod)) {
    try {
      join(channel, node);
    } catch (const InputError& error) {
      channel.log("renewing the lease", error.what());
    }
  }
}

}  // namespace podproof::node_api
