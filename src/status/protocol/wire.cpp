#include "status/protocol/wire.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "status/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::protocol {
namespace {

using nlohmann::json;
using status::Field;
using status::nameOf;
using status::putText;
using status::putTime;
using Kind = Call::Kind;
using Verb = Request::Verb;

constexpr std::array<std::string_view, 10> callNames{
    "reset",     "sync",          "set",  "readiness", "startup",
    "terminate", "removeOrphans", "wake", "periodic",  "reply"};
constexpr std::array<std::string_view, 4> stateNames{"created", "running", "exited", "unknown"};
constexpr std::array<std::string_view, 5> probeNames{"noWorker", "noResult", "unknown", "success",
                                                     "failure"};
constexpr std::array<std::string_view, 4> outcomeNames{"ok", "notFound", "conflict", "error"};
constexpr std::array<std::string_view, 3> verbNames{"get", "patch", "delete"};

constexpr std::array resizeParts{std::pair{"resizePending", &Resize::pending},
                                 std::pair{"resizeInProgress", &Resize::inProgress}};

std::vector<std::string> readTexts(const Field& field) {
  return field.list([](const Field& item) { return item.text(); });
}

json writeInstance(const ContainerInstance& instance) {
  json out;
  out["id"] = instance.id;
  out["state"] = nameOf(instance.state, stateNames);
  out["exitCode"] = instance.exitCode;
  putText(out, "reason", instance.reason);
  putText(out, "message", instance.message);
  out["restartCount"] = instance.restartCount;
  putTime(out, "startedAt", instance.startedAt);
  putTime(out, "finishedAt", instance.finishedAt);
  out["inCurrentSandbox"] = instance.inCurrentSandbox;
  return out;
}

ContainerInstance readInstance(const Field& field) {
  ContainerInstance instance;
  instance.id = field["id"].required().text();
  instance.state = field["state"].choice<ContainerInstance::State>(stateNames);
  // A default would read as success.
  if (instance.state == ContainerInstance::State::exited) field["exitCode"].required();
  instance.exitCode = field["exitCode"].int32();
  instance.reason = field["reason"].text();
  instance.message = field["message"].text();
  instance.restartCount = field["restartCount"].int32();
  instance.startedAt = field["startedAt"].time();
  instance.finishedAt = field["finishedAt"].time();
  instance.inCurrentSandbox = field["inCurrentSandbox"].required().flag();
  return instance;
}

json writeContainer(const RuntimeContainer& container) {
  json out;
  json& instances = out["instances"] = json::array();
  for (const auto& instance : container.instances) instances.push_back(writeInstance(instance));
  if (container.startError) {
    out["startError"]["reason"] = container.startError->reason;
    out["startError"]["message"] = container.startError->message;
  }
  out["readiness"] = nameOf(container.readiness, probeNames);
  out["startup"] = nameOf(container.startup, probeNames);
  out["predatesKubelet"] = container.predatesKubelet;
  return out;
}

ProbeView readProbe(const Field& field) {
  return field.present() ? field.choice<ProbeView>(probeNames) : ProbeView::noWorker;
}

RuntimeContainer readContainer(const Field& field) {
  RuntimeContainer container;
  container.instances = field["instances"].list(readInstance);
  if (const Field error = field["startError"]; error.present()) {
    container.startError = StartError{error["reason"].required().text(), error["message"].text()};
  }
  container.readiness = readProbe(field["readiness"]);
  container.startup = readProbe(field["startup"]);
  container.predatesKubelet = field["predatesKubelet"].flag();
  return container;
}

json writeRuntime(const RuntimeStatus& runtime) {
  json out;
  out["sandboxReady"] = runtime.sandboxReady;
  json& containers = out["containers"] = json::object();
  for (const auto& [name, record] : runtime.containers) containers[name] = writeContainer(record);
  putText(out, "podIP", runtime.podIP);
  putText(out, "hostIP", runtime.hostIP);
  for (const auto& [key, part] : resizeParts) {
    if (const auto& cause = runtime.resize.*part)
      out[key] = {{"reason", cause->reason}, {"message", cause->message}};
  }
  return out;
}

RuntimeStatus readRuntime(const Field& field) {
  RuntimeStatus runtime;
  runtime.sandboxReady = field["sandboxReady"].required().flag();
  field["containers"].forEachMember([&](std::string_view name, const Field& record) {
    runtime.containers[std::string(name)] = readContainer(record);
  });
  runtime.podIP = field["podIP"].text();
  runtime.hostIP = field["hostIP"].text();
  for (const auto& [key, part] : resizeParts) {
    if (const Field cause = field[key]; cause.present())
      runtime.resize.*part = {cause["reason"].text(), cause["message"].text()};
  }
  return runtime;
}

void writeSync(json& out, const Call& call) {
  out["runtime"] = writeRuntime(call.runtime);
  out["podIsTerminal"] = call.podIsTerminal;
  if (!call.eviction) return;
  out["eviction"]["reason"] = call.eviction->reason;
  out["eviction"]["message"] = call.eviction->message;
  out["eviction"]["disruptionTarget"] = call.eviction->disruptionTarget;
  out["eviction"]["keepsSuccess"] = call.eviction->keepsSuccess;
}

void readSync(const Field& field, Call& call) {
  call.runtime = readRuntime(field["runtime"].required());
  call.podIsTerminal = field["podIsTerminal"].required().flag();
  if (const Field eviction = field["eviction"]; eviction.present()) {
    call.eviction = Eviction{eviction["reason"].required().text(), eviction["message"].text(),
                             eviction["disruptionTarget"].flag(), eviction["keepsSuccess"].flag()};
  }
}

void writeWriterStep(json& out, const Call& call) {
  out["uid"] = call.uid;
  out["node"]["couldHaveRunningContainers"] = call.node.couldHaveRunningContainers;
  out["node"]["resourcesReclaimed"] = call.node.resourcesReclaimed;
  if (call.kind == Kind::reply) out["outcome"] = nameOf(call.outcome, outcomeNames);
}

void readWriterStep(const Field& field, Call& call) {
  call.uid = field["uid"].required().text();
  const Field node = field["node"].required();
  call.node.couldHaveRunningContainers = node["couldHaveRunningContainers"].required().flag();
  call.node.resourcesReclaimed = node["resourcesReclaimed"].flag();
  if (call.kind == Kind::reply) call.outcome = field["outcome"].choice<ApiOutcome>(outcomeNames);
}

bool needsPod(Kind kind) { return kind >= Kind::sync && kind <= Kind::terminate; }
bool allowsPod(Kind kind) {
  return needsPod(kind) || kind == Kind::periodic || kind == Kind::reply;
}

Call readCall(const Field& field) {
  Call call;
  call.kind = field["call"].choice<Kind>(callNames);
  call.now = field["now"].required().time().value();
  if (needsPod(call.kind) || (allowsPod(call.kind) && field["pod"].present())) {
    call.pod = status::readPod(field["pod"]);
    if (call.pod->metadata.uid.empty()) field["pod"]["metadata"]["uid"].fail("missing");
  }
  switch (call.kind) {
    case Kind::reset:
      call.version = field["version"].required().int32();
      call.kubelet = field["kubelet"].required().text();
      call.features = readTexts(field["features"]);
      break;
    case Kind::sync: readSync(field, call); break;
    case Kind::set: call.status = status::readPodStatus(field["status"].required()); break;
    case Kind::readiness:
    case Kind::startup:
      call.containerID = field["containerID"].required().text();
      call.value = field["value"].required().flag();
      break;
    case Kind::terminate: break;
    case Kind::removeOrphans: call.keep = readTexts(field["keep"].required()); break;
    case Kind::wake:
    case Kind::periodic:
    case Kind::reply: readWriterStep(field, call); break;
  }
  return call;
}

json writeRequest(const Request& request) {
  json out;
  out["verb"] = nameOf(request.verb, verbNames);
  out["namespace"] = request.namespaceName;
  out["name"] = request.name;
  if (request.uid) out["uid"] = *request.uid;
  if (request.resourceVersion) out["resourceVersion"] = *request.resourceVersion;
  if (request.verb == Verb::patch) out["status"] = status::toJson(request.status);
  if (request.verb == Verb::remove) out["gracePeriodSeconds"] = request.gracePeriodSeconds;
  return out;
}

Request readRequest(const Field& field) {
  Request request;
  request.verb = field["verb"].choice<Verb>(verbNames);
  request.namespaceName = field["namespace"].required().text();
  request.name = field["name"].required().text();
  if (request.verb == Verb::get) return request;
  if (const Field uid = field["uid"]; uid.present()) request.uid = uid.text();
  if (request.verb == Verb::remove) {
    request.gracePeriodSeconds = field["gracePeriodSeconds"].required().int64();
    return request;
  }
  if (const Field version = field["resourceVersion"]; version.present()) {
    request.resourceVersion = version.text();
  }
  request.status = status::readPodStatus(field["status"].required());
  return request;
}

Response readResponse(const Field& field) {
  if (const Field error = field["error"]; error.present()) {
    field.fail("the status manager reports: " + error.text());
  }
  Response response;
  if (const Field version = field["version"]; version.present()) response.version = version.int32();
  response.features = readTexts(field["features"]);
  field["statuses"].required().forEachMember([&](std::string_view uid, const Field& cached) {
    response.statuses[std::string(uid)] = status::readPodStatus(cached.required());
  });
  if (const Field request = field["request"]; request.present()) {
    response.request = readRequest(request);
  }
  return response;
}

template <class Read>
auto decode(std::string_view line, Read read) {
  try {
    return read(status::parseObject(line));
  } catch (const JsonError& error) {
    throw InputError(printable(error.what()));
  }
}

}  // namespace

std::string encode(const Call& call) {
  json out;
  out["call"] = nameOf(call.kind, callNames);
  putTime(out, "now", call.now);
  if (call.pod && allowsPod(call.kind)) out["pod"] = status::toJson(*call.pod);
  switch (call.kind) {
    case Kind::reset:
      out["version"] = call.version;
      out["kubelet"] = call.kubelet;
      if (!call.features.empty()) out["features"] = call.features;
      break;
    case Kind::sync: writeSync(out, call); break;
    case Kind::set: out["status"] = status::toJson(call.status); break;
    case Kind::readiness:
    case Kind::startup:
      out["containerID"] = call.containerID;
      out["value"] = call.value;
      break;
    case Kind::terminate: break;
    case Kind::removeOrphans: out["keep"] = call.keep; break;
    case Kind::wake:
    case Kind::periodic:
    case Kind::reply: writeWriterStep(out, call); break;
  }
  return status::printLine(out);
}

std::string encode(const Response& response) {
  json out;
  if (response.version) out["version"] = *response.version;
  if (!response.features.empty()) out["features"] = response.features;
  json& statuses = out["statuses"] = json::object();
  for (const auto& [uid, cached] : response.statuses) statuses[uid] = status::toJson(cached);
  out["request"] = response.request ? writeRequest(*response.request) : json();
  return status::printLine(out);
}

std::string encodeError(const std::string& message) {
  json out;
  out["error"] = message;
  return status::printLine(out);
}

Call decodeCall(std::string_view line) { return decode(line, readCall); }

Response decodeResponse(std::string_view line) { return decode(line, readResponse); }

}  // namespace podproof::protocol
