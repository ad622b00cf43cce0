#include "status/json_writer.hpp"

#include "status/json.hpp"
#include "status/json_names.hpp"

namespace podproof::status {
namespace {

void writeRule(JsonWriter& out, const RestartRule& rule) {
  out.object([&] {
    out["action"].text(nameOf(rule.action, actionNames));
    out["exitCodes"].object([&] {
      out["operator"].text(nameOf(rule.op, operatorNames));
      out["values"].list(rule.exitCodes, [](JsonWriter& to, int code) { to.number(code); });
    });
  });
}

void writeContainer(JsonWriter& out, const Container& container) {
  out.object([&] {
    out.putText("image", container.image);
    if (container.hasLivenessProbe) out["livenessProbe"].literal("{}");
    out["name"].text(container.name);
    if (container.hasReadinessProbe) out["readinessProbe"].literal("{}");
    if (container.restartPolicy)
      out["restartPolicy"].text(nameOf(*container.restartPolicy, policyNames));
    out.putList("restartPolicyRules", container.restartPolicyRules, writeRule);
    if (container.hasStartupProbe) out["startupProbe"].literal("{}");
  });
}

void writeGate(JsonWriter& out, const std::string& gate) {
  out.object([&] { out["conditionType"].text(gate); });
}

void writeSpec(JsonWriter& out, const PodSpec& spec) {
  out.object([&] {
    if (spec.activeDeadlineSeconds)
      out["activeDeadlineSeconds"].number(*spec.activeDeadlineSeconds);
    out.putList("containers", spec.containers, writeContainer);
    out.putList("ephemeralContainers", spec.ephemeralContainers, writeContainer);
    out.putList("initContainers", spec.initContainers, writeContainer);
    out.putList("readinessGates", spec.readinessGates, writeGate);
    out["restartPolicy"].text(nameOf(spec.restartPolicy, policyNames));
  });
}

void writeState(JsonWriter& out, const ContainerState& state) {
  out.object([&] {
    if (state.kind == ContainerState::Kind::none) return;
    out[nameOf(state.kind, kindNames)].object([&] {
      out.putText("containerID", state.containerID);
      if (state.isTerminated()) out["exitCode"].number(state.exitCode);
      out.putTime("finishedAt", state.finishedAt);
      out.putText("message", state.message);
      out.putText("reason", state.reason);
      out.putTime("startedAt", state.startedAt);
    });
  });
}

void writeEntry(JsonWriter& out, const ContainerStatus& entry) {
  out.object([&] {
    out.putText("containerID", entry.containerID);
    out["image"].text(entry.image);
    writeState(out["lastState"], entry.lastState);
    out["name"].text(entry.name);
    out["ready"].flag(entry.ready);
    out["restartCount"].number(entry.restartCount);
    if (entry.started) out["started"].flag(*entry.started);
    writeState(out["state"], entry.state);
  });
}

void writeCondition(JsonWriter& out, const Condition& condition) {
  out.object([&] {
    out.putTime("lastProbeTime", condition.lastProbeTime);
    out.putTime("lastTransitionTime", condition.lastTransitionTime);
    out.putText("message", condition.message);
    out.putText("reason", condition.reason);
    out["status"].text(nameOf(condition.status, truthNames));
    out["type"].text(condition.type);
  });
}

void writeMetadata(JsonWriter& out, const PodMetadata& metadata) {
  out.object([&] {
    if (metadata.isMirror || metadata.isStatic) {
      out["annotations"].object([&] {
        if (metadata.isMirror) out[mirrorAnnotation].text("mirror");
        if (metadata.isStatic) out[sourceAnnotation].text("file");
      });
    }
    out.putTime("deletionTimestamp", metadata.deletionTimestamp);
    if (metadata.generation != 0) out["generation"].number(metadata.generation);
    out.putText("name", metadata.name);
    out.putText("namespace", metadata.namespaceName);
    out.putText("resourceVersion", metadata.resourceVersion);
    out.putText("uid", metadata.uid);
  });
}

bool needsNoEscape(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

JsonWriter& JsonWriter::named(std::string_view key) {
  text(key);
  line_ += ':';
  return *this;
}

void JsonWriter::text(std::string_view value) {
  if (!std::ranges::all_of(value, [](char c) { return needsNoEscape(c); }))
    return literal(StrictJson::quote(value));
  separate();
  line_ += '"';
  line_ += value;
  line_ += '"';
}

void JsonWriter::putTime(std::string_view key, std::optional<Time> time) {
  if (time) (*this)[key].text(fields::printTime(*time));
}

void writePod(JsonWriter& out, const Pod& pod) {
  out.object([&] {
    out["apiVersion"].text("v1");
    out["kind"].text("Pod");
    writeMetadata(out["metadata"], pod.metadata);
    writeSpec(out["spec"], pod.spec);
    writePodStatus(out["status"], pod.status);
  });
}

void writePodStatus(JsonWriter& out, const PodStatus& status) {
  out.object([&] {
    out.putList("conditions", status.conditions, writeCondition);
    out.putList("containerStatuses", status.containerStatuses, writeEntry);
    out.putList("ephemeralContainerStatuses", status.ephemeralContainerStatuses, writeEntry);
    out.putText("hostIP", status.hostIP);
    out.putList("initContainerStatuses", status.initContainerStatuses, writeEntry);
    out.putText("message", status.message);
    if (status.observedGeneration != 0) out["observedGeneration"].number(status.observedGeneration);
    out.putText("phase", nameOf(status.phase, phaseNames));
    out.putText("podIP", status.podIP);
    out.putText("reason", status.reason);
    out.putTime("startTime", status.startTime);
  });
}

}  // namespace podproof::status
