// From a Pod object to an Event. Fields that nothing reads are passed over, whatever they hold.
#include <algorithm>

#include "kube/event.hpp"
#include "kube/field.hpp"

namespace podproof::kube {
namespace {

RestartPolicy decodePolicy(const Field& field) {
  using enum RestartPolicy;
  const std::string name = field.text();
  for (const RestartPolicy policy : {always, onFailure, never}) {
    if (name == nameOf(policy)) return policy;
  }
  field.refuse("Always, OnFailure or Never");
}

Phase decodePhase(const Field& field) {
  using enum Phase;
  const std::string name = field.text();
  for (const Phase phase : {running, pending, succeeded, failed, unknown, none}) {
    if (name == nameOf(phase)) return phase;
  }
  field.refuse("Pending, Running, Succeeded, Failed or Unknown");
}

Probe decodeProbe(const Field& object) {
  Probe probe;
  object.forEachMember([&](const Field& field) {
    if (field.is("initialDelaySeconds")) probe.initialDelaySeconds = field.integer();
    if (field.is("periodSeconds")) probe.periodSeconds = field.integer();
    if (field.is("timeoutSeconds")) probe.timeoutSeconds = field.integer();
    if (field.is("failureThreshold")) probe.failureThreshold = field.integer();
  });
  return probe;
}

void decodeRestartRule(const Field& object, RestartRule& rule) {
  rule.restartsAll = object.textOf("action") == "RestartAllContainers";
  if (const auto codes = object.find("exitCodes")) {
    rule.negated = codes->textOf("operator") == "NotIn";
    if (const auto values = codes->find("values")) {
      values->readList(rule.exitCodes,
                       [](const Field& value, int& code) { code = value.integer(); });
    }
  }
}

void decodeResources(const Field& object, Resources& resources) {
  object.forEachMember([&](const Field& group) {
    const bool limits = group.is("limits");
    if (!limits && !group.is("requests")) return;
    group.forEachMember([&](const Field& field) {
      if (field.is("cpu")) (limits ? resources.cpuLimit : resources.cpuRequest) = field.text();
      if (field.is("memory")) {
        (limits ? resources.memoryLimit : resources.memoryRequest) = field.text();
      }
    });
  });
}

void decodeContainer(const Field& object, Container& container) {
  object.forEachMember([&](const Field& field) {
    if (field.is("name")) container.name = field.text();
    if (field.is("image")) container.image = field.text();
    if (field.is("resources")) decodeResources(field, container.resources);
    if (field.is("restartPolicy")) container.restartPolicy = decodePolicy(field);
    if (field.is("restartPolicyRules")) field.readList(container.restartRules, decodeRestartRule);
    if (field.is("startupProbe")) container.startupProbe = decodeProbe(field);
    if (field.is("readinessProbe")) container.readinessProbe = decodeProbe(field);
    if (field.is("livenessProbe")) container.livenessProbe = decodeProbe(field);
  });
}

void decodeState(const Field& object, ContainerState& state) {
  object.forEachMember([&](const Field& variant) {
    const StateKind kind = variant.is("running")      ? StateKind::running
                           : variant.is("waiting")    ? StateKind::waiting
                           : variant.is("terminated") ? StateKind::terminated
                                                      : StateKind::none;
    if (kind == StateKind::none) return;
    state.kind = kind;
    variant.forEachMember([&](const Field& field) {
      if (field.is("exitCode")) state.exitCode = field.integer();
      if (field.is("reason")) state.reason = field.text();
      if (field.is("containerID")) state.containerID = field.text();
      if (field.is("startedAt")) state.startedAt = field.time();
      if (field.is("finishedAt")) state.finishedAt = field.time();
    });
  });
}

void decodeContainerStatus(const Field& object, ContainerStatus& status) {
  object.forEachMember([&](const Field& field) {
    if (field.is("name")) status.name = field.text();
    if (field.is("state")) decodeState(field, status.state);
    if (field.is("lastState")) decodeState(field, status.lastState);
    if (field.is("containerID")) status.containerID = field.text();
    if (field.is("restartCount")) status.restartCount = field.integer();
    if (field.is("ready")) status.ready = field.boolean();
    if (field.is("started")) status.started = field.boolean();
    if (field.is("resources")) decodeResources(field, status.resources);
  });
}

void decodeCondition(const Field& object, Condition& condition) {
  object.forEachMember([&](const Field& field) {
    if (field.is("type")) condition.type = field.text();
    if (field.is("reason")) condition.reason = field.text();
    if (field.is("lastTransitionTime")) condition.lastTransitionTime = field.time();
    if (field.is("status")) {
      const std::string status = field.text();
      condition.isTrue = status == "True" || status == "true";
    }
  });
}

void decodeManagedFields(const Field& entries, Event& event) {
  Time statusWrittenAt = 0;
  entries.forEachElement([&](const Field& entry) {
    const auto stamp = entry.find("time");
    if (!stamp) return;
    const Time time = stamp->time();
    event.writtenAt = std::max(event.writtenAt, time);
    const auto fields = entry.find("fieldsV1");
    const bool ofStatus =
        (fields && fields->find("f:status")) || entry.textOf("subresource") == "status";
    if (ofStatus && time >= statusWrittenAt) {
      statusWrittenAt = time;
      event.statusWriter = entry.textOf("manager");
    }
  });
}

void decodeMetadata(const Field& metadata, Event& event) {
  metadata.forEachMember([&](const Field& field) {
    if (field.is("name")) event.name = field.text();
    if (field.is("namespace")) event.namespaceName = field.text();
    if (field.is("uid")) event.uid = field.text();
    if (field.is("resourceVersion")) event.resourceVersion = field.text();
    if (field.is("creationTimestamp")) event.creationTimestamp = field.time();
    if (field.is("deletionTimestamp")) event.deletionTimestamp = field.time();
    if (field.is("deletionGracePeriodSeconds")) event.deletionGracePeriodSeconds = field.integer();
    if (field.is("annotations"))
      event.mirror = field.find("kubernetes.io/config.mirror").has_value();
    if (field.is("managedFields")) decodeManagedFields(field, event);
    if (field.is("finalizers")) {
      field.readList(event.finalizers,
                     [](const Field& value, std::string& name) { name = value.text(); });
    }
  });
}

void decodeSpec(const Field& spec, Event& event) {
  spec.forEachMember([&](const Field& field) {
    if (field.is("containers")) field.readList(event.containers, decodeContainer);
    if (field.is("initContainers")) field.readList(event.initContainers, decodeContainer);
    if (field.is("nodeName")) event.nodeName = field.text();
    if (field.is("restartPolicy")) event.restartPolicy = decodePolicy(field);
    if (field.is("activeDeadlineSeconds")) event.activeDeadlineSeconds = field.integer();
    if (field.is("resources")) decodeResources(field, event.resources);
    if (field.is("terminationGracePeriodSeconds")) {
      event.terminationGracePeriodSeconds = field.integer();
    }
    if (field.is("readinessGates")) {
      field.readList(event.readinessGates, [](const Field& gate, std::string& type) {
        type = gate.textOf("conditionType");
      });
    }
  });
}

void decodeStatus(const Field& status, Event& event) {
  status.forEachMember([&](const Field& field) {
    if (field.is("phase")) event.phase = decodePhase(field);
    if (field.is("reason")) event.reason = field.text();
    if (field.is("podIP")) event.podIP = field.text();
    if (field.is("resize")) event.resize = field.text();
    if (field.is("startTime")) event.startTime = field.time();
    if (field.is("conditions")) field.readList(event.conditions, decodeCondition);
    if (field.is("containerStatuses"))
      field.readList(event.containerStatuses, decodeContainerStatus);
    if (field.is("initContainerStatuses")) {
      field.readList(event.initContainerStatuses, decodeContainerStatus);
    }
  });
}

}  // namespace

void decodePod(const Field& pod, Event& event) {
  pod.forEachMember([&](const Field& field) {
    if (field.is("apiVersion") && field.text() != "v1") {
      field.refuse("v1 (the API versions before Kubernetes 1.0 lay a pod out differently)");
    }
    if (field.is("metadata")) decodeMetadata(field, event);
    if (field.is("spec")) decodeSpec(field, event);
    if (field.is("status")) decodeStatus(field, event);
  });
}

}  // namespace podproof::kube
