#include "status/json.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <set>

namespace podproof::status {
namespace {

using nlohmann::json;
using Kind = ContainerState::Kind;

constexpr std::array<std::string_view, 3> policyNames{"Always", "OnFailure", "Never"};
constexpr std::array<std::string_view, 2> operatorNames{"In", "NotIn"};
constexpr std::array<std::string_view, 2> actionNames{"Restart", "RestartAllContainers"};
constexpr std::array<std::string_view, 3> truthNames{"False", "True", "Unknown"};
constexpr std::array<std::string_view, 4> kindNames{"", "waiting", "running", "terminated"};
constexpr std::array<std::string_view, 6> phaseNames{"",          "Pending", "Running",
                                                     "Succeeded", "Failed",  "Unknown"};
constexpr const char* sourceAnnotation = "kubernetes.io/config.source";
constexpr const char* mirrorAnnotation = "kubernetes.io/config.mirror";

std::string readName(const Field& field) {
  std::string name = field.text();
  if (name.empty()) field.fail("missing");
  return name;
}

RestartRule readRule(const Field& field) {
  const auto action = field["action"].choice<RestartRule::Action>(actionNames);
  const Field codes = field["exitCodes"].required();
  return {.op = codes["operator"].choice<RestartRule::Operator>(operatorNames),
          .exitCodes = codes["values"].list([](const Field& code) { return code.int32(); }),
          .action = action};
}

Container readContainer(const Field& field) {
  Container container;
  container.name = readName(field["name"]);
  container.image = field["image"].text();
  if (const Field policy = field["restartPolicy"]; policy.present()) {
    container.restartPolicy = policy.choice<RestartPolicy>(policyNames);
  }
  container.restartPolicyRules = field["restartPolicyRules"].list(readRule);
  container.hasStartupProbe = field["startupProbe"].present();
  container.hasReadinessProbe = field["readinessProbe"].present();
  container.hasLivenessProbe = field["livenessProbe"].present();
  return container;
}

PodSpec readSpec(const Field& field) {
  PodSpec spec;
  if (const Field policy = field["restartPolicy"]; !policy.text().empty()) {
    spec.restartPolicy = policy.choice<RestartPolicy>(policyNames);
  }
  std::set<std::string> names;
  const auto readDistinct = [&](const Field& item) {
    Container container = readContainer(item);
    if (!names.insert(container.name).second) item["name"].fail("another container has this name");
    return container;
  };
  spec.initContainers = field["initContainers"].list(readDistinct);
  spec.containers = field["containers"].list(readDistinct);
  if (spec.containers.empty()) field["containers"].fail("a pod needs at least one container");
  spec.ephemeralContainers = field["ephemeralContainers"].list(readDistinct);
  spec.readinessGates = field["readinessGates"].list(
      [](const Field& gate) { return readName(gate["conditionType"]); });
  if (const Field deadline = field["activeDeadlineSeconds"]; deadline.present()) {
    spec.activeDeadlineSeconds = deadline.int64();
  }
  return spec;
}

ContainerState readState(const Field& field) {
  ContainerState state;
  for (const Kind kind : {Kind::waiting, Kind::running, Kind::terminated}) {
    const Field detail = field[nameOf(kind, kindNames)];
    if (!detail.present()) continue;
    if (state.kind != Kind::none) field.fail("has more than one of waiting, running, terminated");
    state.kind = kind;
    if (!state.isRunning()) {
      state.reason = detail["reason"].text();
      state.message = detail["message"].text();
    }
    if (!state.isWaiting()) state.startedAt = detail["startedAt"].time();
    if (state.isTerminated()) {
      state.exitCode = detail["exitCode"].required().int32();  // a default would read as success
      state.finishedAt = detail["finishedAt"].time();
      state.containerID = detail["containerID"].text();
    }
  }
  return state;
}

ContainerStatus readEntry(const Field& field) {
  ContainerStatus entry;
  entry.name = readName(field["name"]);
  entry.state = readState(field["state"]);
  entry.lastState = readState(field["lastState"]);
  entry.ready = field["ready"].flag();
  if (const Field started = field["started"]; started.present()) entry.started = started.flag();
  entry.restartCount = field["restartCount"].int32();
  entry.containerID = field["containerID"].text();
  entry.image = field["image"].text();
  return entry;
}

Condition readCondition(const Field& field) {
  return {.type = readName(field["type"]),
          .status = field["status"].choice<ConditionStatus>(truthNames),
          .reason = field["reason"].text(),
          .message = field["message"].text(),
          .lastProbeTime = field["lastProbeTime"].time(),
          .lastTransitionTime = field["lastTransitionTime"].time()};
}

PodMetadata readMetadata(const Field& field) {
  const Field annotations = field["annotations"];
  const Field source = annotations[sourceAnnotation];
  return {.name = field["name"].text(),
          .namespaceName = field["namespace"].text(),
          .uid = field["uid"].text(),
          .resourceVersion = field["resourceVersion"].text(),
          .deletionTimestamp = field["deletionTimestamp"].time(),
          .isStatic = source.present() && source.text() != "api",
          .isMirror = annotations[mirrorAnnotation].present(),
          .generation = field["generation"].int64()};
}

template <class Item, class Write>
void putList(json& object, const char* key, const std::vector<Item>& items, Write write) {
  for (const Item& item : items) object[key].push_back(write(item));
}

json writeRule(const RestartRule& rule) {
  json out;
  out["action"] = nameOf(rule.action, actionNames);
  out["exitCodes"]["operator"] = nameOf(rule.op, operatorNames);
  out["exitCodes"]["values"] = rule.exitCodes;
  return out;
}

json writeContainer(const Container& container) {
  json out;
  out["name"] = container.name;
  putText(out, "image", container.image);
  if (container.restartPolicy) out["restartPolicy"] = nameOf(*container.restartPolicy, policyNames);
  putList(out, "restartPolicyRules", container.restartPolicyRules, writeRule);
  if (container.hasStartupProbe) out["startupProbe"] = json::object();
  if (container.hasReadinessProbe) out["readinessProbe"] = json::object();
  if (container.hasLivenessProbe) out["livenessProbe"] = json::object();
  return out;
}

json writeSpec(const PodSpec& spec) {
  json out;
  out["restartPolicy"] = nameOf(spec.restartPolicy, policyNames);
  putList(out, "initContainers", spec.initContainers, writeContainer);
  putList(out, "containers", spec.containers, writeContainer);
  putList(out, "ephemeralContainers", spec.ephemeralContainers, writeContainer);
  for (const std::string& gate : spec.readinessGates) {
    out["readinessGates"].emplace_back()["conditionType"] = gate;
  }
  if (spec.activeDeadlineSeconds) out["activeDeadlineSeconds"] = *spec.activeDeadlineSeconds;
  return out;
}

json writeState(const ContainerState& state) {
  json out = json::object();
  if (state.kind == Kind::none) return out;
  json& detail = out[nameOf(state.kind, kindNames)] = json::object();
  if (state.isTerminated()) detail["exitCode"] = state.exitCode;
  putText(detail, "reason", state.reason);
  putText(detail, "message", state.message);
  putTime(detail, "startedAt", state.startedAt);
  putTime(detail, "finishedAt", state.finishedAt);
  putText(detail, "containerID", state.containerID);
  return out;
}

json writeEntry(const ContainerStatus& entry) {
  json out;
  out["name"] = entry.name;
  out["state"] = writeState(entry.state);
  out["lastState"] = writeState(entry.lastState);
  out["ready"] = entry.ready;
  if (entry.started) out["started"] = *entry.started;
  out["restartCount"] = entry.restartCount;
  putText(out, "containerID", entry.containerID);
  out["image"] = entry.image;
  return out;
}

json writeCondition(const Condition& condition) {
  json out;
  out["type"] = condition.type;
  out["status"] = nameOf(condition.status, truthNames);
  putText(out, "reason", condition.reason);
  putText(out, "message", condition.message);
  putTime(out, "lastProbeTime", condition.lastProbeTime);
  putTime(out, "lastTransitionTime", condition.lastTransitionTime);
  return out;
}

json writeMetadata(const PodMetadata& metadata) {
  json out = json::object();
  putText(out, "name", metadata.name);
  putText(out, "namespace", metadata.namespaceName);
  putText(out, "uid", metadata.uid);
  putText(out, "resourceVersion", metadata.resourceVersion);
  if (metadata.generation != 0) out["generation"] = metadata.generation;
  putTime(out, "deletionTimestamp", metadata.deletionTimestamp);
  if (metadata.isStatic) out["annotations"][sourceAnnotation] = "file";
  if (metadata.isMirror) out["annotations"][mirrorAnnotation] = "mirror";
  return out;
}

}  // namespace

std::string StrictJson::quote(std::string_view text) { return printLine(std::string(text)); }

Field parseObject(std::string_view text, std::string name) {
  const auto tree = fields::parseJson(text);
  if (tree->fault) throw JsonError("not JSON: " + tree->fault->cause);
  const Field document(fields::Cursor(tree, tree->documents().front()));
  if (!document.isMap()) document.refuse("a JSON object");
  return Field(document.source().named(std::move(name)));
}

std::string printLine(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

void putText(json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

void putTime(json& object, const char* key, std::optional<Time> time) {
  if (time) object[key] = fields::printTime(*time);
}

Pod readPod(const Field& field) {
  if (const Field kind = field.required()["kind"]; kind.present() && kind.text() != "Pod") {
    kind.refuse("\"Pod\"");
  }
  return {.metadata = readMetadata(field["metadata"]),
          .spec = readSpec(field["spec"].required()),
          .status = readPodStatus(field["status"])};
}

PodStatus readPodStatus(const Field& field) {
  PodStatus status;
  if (const Field phase = field["phase"]; phase.present()) {
    status.phase = phase.choice<Phase>(phaseNames);
  }
  status.reason = field["reason"].text();
  status.message = field["message"].text();
  status.conditions = field["conditions"].list(readCondition);
  status.startTime = field["startTime"].time();
  status.podIP = field["podIP"].text();
  status.hostIP = field["hostIP"].text();
  status.initContainerStatuses = field["initContainerStatuses"].list(readEntry);
  status.containerStatuses = field["containerStatuses"].list(readEntry);
  status.ephemeralContainerStatuses = field["ephemeralContainerStatuses"].list(readEntry);
  status.observedGeneration = field["observedGeneration"].int64();
  return status;
}

json toJson(const Pod& pod) {
  json out;
  out["apiVersion"] = "v1";
  out["kind"] = "Pod";
  out["metadata"] = writeMetadata(pod.metadata);
  out["spec"] = writeSpec(pod.spec);
  out["status"] = toJson(pod.status);
  return out;
}

json toJson(const PodStatus& status) {
  json out = json::object();
  putText(out, "phase", nameOf(status.phase, phaseNames));
  putText(out, "reason", status.reason);
  putText(out, "message", status.message);
  putList(out, "conditions", status.conditions, writeCondition);
  putTime(out, "startTime", status.startTime);
  putText(out, "podIP", status.podIP);
  putText(out, "hostIP", status.hostIP);
  putList(out, "initContainerStatuses", status.initContainerStatuses, writeEntry);
  putList(out, "containerStatuses", status.containerStatuses, writeEntry);
  putList(out, "ephemeralContainerStatuses", status.ephemeralContainerStatuses, writeEntry);
  if (status.observedGeneration != 0) out["observedGeneration"] = status.observedGeneration;
  return out;
}

}  // namespace podproof::status

namespace podproof {

Pod parsePod(std::string_view json) { return status::readPod(status::parseObject(json, "pod")); }

PodStatus parsePodStatus(std::string_view json) {
  return status::readPodStatus(status::parseObject(json, "status"));
}

std::string printPod(const Pod& pod) { return status::printLine(status::toJson(pod)); }

std::string printPodStatus(const PodStatus& status) {
  return status::printLine(status::toJson(status));
}

}  // namespace podproof
