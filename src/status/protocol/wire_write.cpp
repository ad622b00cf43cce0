#include "status/json.hpp"
#include "status/json_writer.hpp"
#include "status/protocol/spelling.hpp"
#include "status/protocol/wire.hpp"

namespace podproof::protocol {
namespace {

using status::JsonWriter;
using status::nameOf;

void writeText(JsonWriter& out, const std::string& text) { out.text(text); }

void writeCause(JsonWriter& out, const auto& cause) {
  out.object([&] {
    out["message"].text(cause.message);
    out["reason"].text(cause.reason);
  });
}

void writeInstance(JsonWriter& out, const ContainerInstance& instance) {
  out.object([&] {
    out["exitCode"].number(instance.exitCode);
    out.putTime("finishedAt", instance.finishedAt);
    out["id"].text(instance.id);
    out["inCurrentSandbox"].flag(instance.inCurrentSandbox);
    out.putText("message", instance.message);
    out.putText("reason", instance.reason);
    out["restartCount"].number(instance.restartCount);
    out.putTime("startedAt", instance.startedAt);
    out["state"].text(nameOf(instance.state, stateNames));
  });
}

void writeContainer(JsonWriter& out, const RuntimeContainer& container) {
  out.object([&] {
    out["instances"].list(container.instances, writeInstance);
    out["predatesKubelet"].flag(container.predatesKubelet);
    out["readiness"].text(nameOf(container.readiness, probeNames));
    if (container.startError) writeCause(out["startError"], *container.startError);
    out["startup"].text(nameOf(container.startup, probeNames));
  });
}

void writeRuntime(JsonWriter& out, const RuntimeStatus& runtime) {
  out.object([&] {
    out["containers"].object([&] {
      for (const auto& [name, record] : runtime.containers) writeContainer(out.named(name), record);
    });
    out.putText("hostIP", runtime.hostIP);
    out.putText("podIP", runtime.podIP);
    for (const auto& [key, part] : resizeParts) {
      if (const auto& cause = runtime.resize.*part) writeCause(out[key], *cause);
    }
    out["sandboxReady"].flag(runtime.sandboxReady);
  });
}

void writeEviction(JsonWriter& out, const Eviction& eviction) {
  out.object([&] {
    out["disruptionTarget"].flag(eviction.disruptionTarget);
    out["keepsSuccess"].flag(eviction.keepsSuccess);
    out["message"].text(eviction.message);
    out["reason"].text(eviction.reason);
  });
}

void writeNode(JsonWriter& out, const Node& node) {
  out.object([&] {
    out["couldHaveRunningContainers"].flag(node.couldHaveRunningContainers);
    out["resourcesReclaimed"].flag(node.resourcesReclaimed);
  });
}

void writeRequest(JsonWriter& out, const std::optional<Request>& request) {
  if (!request) return out.literal("null");
  const Request& r = *request;
  out.object([&] {
    if (r.verb == Request::Verb::remove) out["gracePeriodSeconds"].number(r.gracePeriodSeconds);
    out["name"].text(r.name);
    out["namespace"].text(r.namespaceName);
    if (r.resourceVersion) out["resourceVersion"].text(*r.resourceVersion);
    if (r.verb == Request::Verb::patch) writePodStatus(out["status"], r.status);
    if (r.uid) out["uid"].text(*r.uid);
    out["verb"].text(nameOf(r.verb, verbNames));
  });
}

}  // namespace

std::string_view callName(Call::Kind kind) { return nameOf(kind, callNames); }

std::string encode(const Call& call) {
  using enum Call::Kind;
  const Call::Kind kind = call.kind;
  const bool probes = kind == readiness || kind == startup;
  const bool sends = kind == wake || kind == periodic || kind == reply;
  JsonWriter out;
  out.object([&] {
    out["call"].text(callName(kind));
    if (probes) out["containerID"].text(call.containerID);
    if (kind == sync && call.eviction) writeEviction(out["eviction"], *call.eviction);
    if (kind == reset) out.putList("features", call.features, writeText);
    if (kind == removeOrphans) out["keep"].list(call.keep, writeText);
    if (kind == reset) out["kubelet"].text(call.kubelet);
    if (sends) writeNode(out["node"], call.node);
    out.putTime("now", call.now);
    if (kind == reply) out["outcome"].text(nameOf(call.outcome, outcomeNames));
    if (call.pod && allowsPod(kind)) writePod(out["pod"], *call.pod);
    if (kind == sync) out["podIsTerminal"].flag(call.podIsTerminal);
    if (kind == sync) writeRuntime(out["runtime"], call.runtime);
    if (kind == set) writePodStatus(out["status"], call.status);
    if (sends) out["uid"].text(call.uid);
    if (probes) out["value"].flag(call.value);
    if (kind == reset) out["version"].number(call.version);
  });
  return out.take();
}

std::string encode(const Response& response) {
  JsonWriter out;
  out.object([&] {
    if (response.calls)
      out["calls"].list(*response.calls,
                        [](JsonWriter& to, auto kind) { to.text(callName(kind)); });
    out.putList("features", response.features, writeText);
    if (response.oneWriter) out["oneWriter"].flag(true);
    writeRequest(out["request"], response.request);
    out["statuses"].object([&] {
      for (const auto& [uid, cached] : response.statuses) writePodStatus(out.named(uid), cached);
    });
    if (response.version) out["version"].number(*response.version);
  });
  return out.take();
}

std::string encodeError(const std::string& message) {
  JsonWriter out;
  out.object([&] { out["error"].text(message); });
  return out.take();
}

}  // namespace podproof::protocol
