#include "bridge/whole/versions.hpp"

#include <nlohmann/json.hpp>

#include "bridge/details.hpp"
#include "bridge/example_pod.hpp"
#include "kube/document.hpp"
#include "kube/time.hpp"
#include "model/steps.hpp"
#include "podproof/pod_json.hpp"

namespace podproof::bridge {
namespace {

using nlohmann::json;

constexpr int gracePeriod = 30;
constexpr const char* exampleUid = "00000000-0000-4000-8000-000000000001";

std::string timeText(Time time) { return kube::formatTime(time.time_since_epoch().count()); }

std::string imageOf(const model::ContainerSpec& spec) {
  return "example/image:" + std::to_string(spec.image.value() + 1);
}

json specOf(json spec, const model::Config& m, const model::Api& api) {
  if (api.bound().value()) spec["nodeName"] = "node";
  if (api.placement.value() != model::Placement::gated) spec.erase("schedulingGates");
  std::map<std::string, std::size_t> filled;
  for (const std::size_t i : m.all()) {
    const model::ContainerSpec& wanted = api.spec.containers[i];
    const bool ephemeral = m.role(i) == model::Role::ephemeral;
    if (ephemeral && !wanted.added.value()) continue;
    const char* list = m.initializes(i) ? "initContainers"
                       : ephemeral      ? "ephemeralContainers"
                                        : "containers";
    json& container = spec[list][filled[list]++];
    container.update({{"name", m.pod.containers[i].name}, {"image", imageOf(wanted)}});
    if (m.resizes() && !ephemeral)
      container["resources"]["requests"]["cpu"] = std::to_string(wanted.size.value() + 1) + "00m";
  }
  return spec;
}

json wholeStatus(const PodStatus& real, const model::Config& m) {
  json status = json::parse(printPodStatus(real));
  status["qosClass"] = m.resizes() ? "Burstable" : "BestEffort";
  if (!real.podIP.empty()) status["podIPs"] = {{{"ip", real.podIP}}};
  for (const char* list :
       {"initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses"}) {
    if (!status.contains(list)) continue;
    for (json& entry : status[list]) entry["imageID"] = "";
  }
  return status;
}

json managedFields(std::string_view manager, Time time, const char* part) {
  json entry{
      {"manager", manager},       {"operation", "Update"},
      {"apiVersion", "v1"},       {"time", timeText(time)},
      {"fieldsType", "FieldsV1"}, {"fieldsV1", {{std::string("f:") + part, json::object()}}}};
  if (std::string_view(part) == "status") entry["subresource"] = part;
  return entry;
}

std::string_view managerOf(std::string_view actor) {
  if (actor == model::actor::podCollector || actor == model::actor::nodeController)
    return "kube-controller-manager";
  return actor == model::actor::writer ? "kubelet" : "client";
}

}  // namespace

model::Api lastSeen(const model::Api& before, const model::Api& after) {
  model::Api seen = after;
  ir::when(!after.present(), [&] {
    seen.spec = before.spec;
    seen.status = before.status;
  });
  return seen;
}

struct Versions::Template {
  json pod;
};

Versions::Versions(const model::Config& m, std::optional<int> deadline) : m_(&m) {
  json pod = json::parse(kube::parseDocuments("", examplePod(m.pod)).at(0).source().json());
  pod["metadata"].update(
      {{"namespace", "default"}, {"uid", exampleUid}, {"creationTimestamp", timeText(epoch)}});
  pod["metadata"].erase("finalizers");
  if (m.pod.isStatic) pod["metadata"]["annotations"]["kubernetes.io/config.mirror"] = "example";
  pod["spec"]["terminationGracePeriodSeconds"] = gracePeriod;
  if (deadline) pod["spec"]["activeDeadlineSeconds"] = *deadline;
  template_ = std::make_shared<const Template>(Template{std::move(pod)});
}

std::string Versions::next(const model::Api& api, std::string_view actor, int seconds,
                           Choices& choices) {
  const Time now = epoch + std::chrono::seconds(seconds);
  Identity identity{exampleUid, {}, {}, podIP, hostIP};
  for (const std::size_t i : m_->all()) {
    identity.names.push_back(m_->pod.containers[i].name);
    identity.images.push_back(imageOf(api.spec.containers[i]));
  }
  PodStatus status = nextStatus(*m_, api, identity, status_, now, choices);
  if (version_++ > 0 && status != status_) {
    statusWriter_ = managerOf(actor);
    statusWrittenAt_ = now;
  }
  status_ = std::move(status);

  json pod = template_->pod;
  pod["spec"] = specOf(std::move(pod["spec"]), *m_, api);
  pod["status"] = wholeStatus(status_, *m_);
  json& metadata = pod["metadata"];
  metadata["resourceVersion"] = std::to_string(version_);
  metadata["managedFields"].push_back(managedFields("client", touches_ > 0 ? now : epoch, "spec"));
  if (!statusWriter_.empty())
    metadata["managedFields"].push_back(managedFields(statusWriter_, statusWrittenAt_, "status"));
  if (touches_ > 0) metadata["annotations"]["example.com/touched"] = std::to_string(touches_);
  if (api.spec.generation.value() != 0) metadata["generation"] = api.spec.generation.value();
  if (api.finalizer.value()) metadata["finalizers"] = {"example.com/hold"};
  if (api.deleted().value()) {
    const int grace = api.life.value() == model::Life::terminating ? gracePeriod : 0;
    deletedAt_ = deletedAt_.value_or(now);
    metadata["deletionTimestamp"] = timeText(*deletedAt_ + std::chrono::seconds(grace));
    metadata["deletionGracePeriodSeconds"] = grace;
  }
  return pod.dump(-1, ' ', true, json::error_handler_t::replace);
}

}  // namespace podproof::bridge
