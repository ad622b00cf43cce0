// Reads a pod from a `fields::Field` with the rules of `StrictJson`, whichever parser is behind it.
#pragma once

#include <set>

#include "status/json.hpp"
#include "status/json_names.hpp"

namespace podproof::status {

template <class Field>
std::string readName(const Field& field) {
  std::string name = field.text();
  if (name.empty()) field.fail("missing");
  return name;
}

template <class Field>
RestartRule readRule(const Field& field) {
  const auto action = field["action"].template choice<RestartRule::Action>(actionNames);
  const Field codes = field["exitCodes"].required();
  return {.op = codes["operator"].template choice<RestartRule::Operator>(operatorNames),
          .exitCodes = codes["values"].list([](const Field& code) { return code.int32(); }),
          .action = action};
}

template <class Field>
Container readContainer(const Field& field) {
  Container container;
  container.name = readName(field["name"]);
  container.image = field["image"].text();
  if (const Field policy = field["restartPolicy"]; policy.present()) {
    container.restartPolicy = policy.template choice<RestartPolicy>(policyNames);
  }
  container.restartPolicyRules = field["restartPolicyRules"].list(readRule<Field>);
  container.hasStartupProbe = field["startupProbe"].present();
  container.hasReadinessProbe = field["readinessProbe"].present();
  container.hasLivenessProbe = field["livenessProbe"].present();
  return container;
}

template <class Field>
PodSpec readSpec(const Field& field) {
  PodSpec spec;
  if (const Field policy = field["restartPolicy"]; !policy.text().empty()) {
    spec.restartPolicy = policy.template choice<RestartPolicy>(policyNames);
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

template <class Field>
ContainerState readState(const Field& field) {
  using Kind = ContainerState::Kind;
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

template <class Field>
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

template <class Field>
Condition readCondition(const Field& field) {
  return {.type = readName(field["type"]),
          .status = field["status"].template choice<ConditionStatus>(truthNames),
          .reason = field["reason"].text(),
          .message = field["message"].text(),
          .lastProbeTime = field["lastProbeTime"].time(),
          .lastTransitionTime = field["lastTransitionTime"].time()};
}

template <class Field>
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

template <class Field>
PodStatus readPodStatus(const Field& field) {
  PodStatus status;
  if (const Field phase = field["phase"]; phase.present()) {
    status.phase = phase.template choice<Phase>(phaseNames);
  }
  status.reason = field["reason"].text();
  status.message = field["message"].text();
  status.conditions = field["conditions"].list(readCondition<Field>);
  status.startTime = field["startTime"].time();
  status.podIP = field["podIP"].text();
  status.hostIP = field["hostIP"].text();
  status.initContainerStatuses = field["initContainerStatuses"].list(readEntry<Field>);
  status.containerStatuses = field["containerStatuses"].list(readEntry<Field>);
  status.ephemeralContainerStatuses = field["ephemeralContainerStatuses"].list(readEntry<Field>);
  status.observedGeneration = field["observedGeneration"].int64();
  return status;
}

template <class Field>
Pod readPod(const Field& field) {
  if (const Field kind = field.required()["kind"]; kind.present() && kind.text() != "Pod") {
    kind.refuse("\"Pod\"");
  }
  return {.metadata = readMetadata(field["metadata"]),
          .spec = readSpec(field["spec"].required()),
          .status = readPodStatus(field["status"])};
}

}  // namespace podproof::status
