#include "status/json_reader.hpp"
#include "status/protocol/spelling.hpp"
#include "status/protocol/wire.hpp"
#include "support/error.hpp"
#include "support/tape/cursor.hpp"
#include "support/text.hpp"

namespace podproof::protocol {
namespace {

template <class Field>
std::vector<std::string> readTexts(const Field& field) {
  return field.list([](const Field& item) { return item.text(); });
}

template <class Field>
ContainerInstance readInstance(const Field& field) {
  ContainerInstance instance;
  instance.id = field["id"].required().text();
  instance.state = field["state"].template choice<ContainerInstance::State>(stateNames);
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

template <class Field>
ProbeView readProbe(const Field& field) {
  return field.present() ? field.template choice<ProbeView>(probeNames) : ProbeView::noWorker;
}

template <class Field>
RuntimeContainer readRecord(const Field& field) {
  RuntimeContainer container;
  container.instances = field["instances"].list(readInstance<Field>);
  if (const Field error = field["startError"]; error.present()) {
    container.startError = StartError{error["reason"].required().text(), error["message"].text()};
  }
  container.readiness = readProbe(field["readiness"]);
  container.startup = readProbe(field["startup"]);
  container.predatesKubelet = field["predatesKubelet"].flag();
  return container;
}

template <class Field>
RuntimeStatus readRuntime(const Field& field) {
  RuntimeStatus runtime;
  runtime.sandboxReady = field["sandboxReady"].required().flag();
  field["containers"].forEachMember([&](std::string_view name, const Field& record) {
    runtime.containers[std::string(name)] = readRecord(record);
  });
  runtime.podIP = field["podIP"].text();
  runtime.hostIP = field["hostIP"].text();
  for (const auto& [key, part] : resizeParts) {
    if (const Field cause = field[key]; cause.present())
      runtime.resize.*part = {cause["reason"].text(), cause["message"].text()};
  }
  return runtime;
}

template <class Field>
void readSync(const Field& field, Call& call) {
  call.runtime = readRuntime(field["runtime"].required());
  call.podIsTerminal = field["podIsTerminal"].required().flag();
  if (const Field eviction = field["eviction"]; eviction.present()) {
    call.eviction = Eviction{eviction["reason"].required().text(), eviction["message"].text(),
                             eviction["disruptionTarget"].flag(), eviction["keepsSuccess"].flag()};
  }
}

template <class Field>
void readWriterStep(const Field& field, Call& call) {
  call.uid = field["uid"].required().text();
  const Field node = field["node"].required();
  call.node.couldHaveRunningContainers = node["couldHaveRunningContainers"].required().flag();
  call.node.resourcesReclaimed = node["resourcesReclaimed"].flag();
  if (call.kind == Call::Kind::reply)
    call.outcome = field["outcome"].template choice<ApiOutcome>(outcomeNames);
}

template <class Field>
Call readCall(const Field& field) {
  Call call;
  call.kind = field["call"].template choice<Call::Kind>(callNames);
  call.now = field["now"].required().time().value();
  if (needsPod(call.kind) || (allowsPod(call.kind) && field["pod"].present())) {
    call.pod = status::readPod(field["pod"]);
    if (call.pod->metadata.uid.empty()) field["pod"]["metadata"]["uid"].fail("missing");
  }
  switch (call.kind) {
    case Call::Kind::reset:
      call.version = field["version"].required().int32();
      call.kubelet = field["kubelet"].required().text();
      call.features = readTexts(field["features"]);
      break;
    case Call::Kind::sync: readSync(field, call); break;
    case Call::Kind::set: call.status = status::readPodStatus(field["status"].required()); break;
    case Call::Kind::readiness:
    case Call::Kind::startup:
      call.containerID = field["containerID"].required().text();
      call.value = field["value"].required().flag();
      break;
    case Call::Kind::terminate: break;
    case Call::Kind::removeOrphans: call.keep = readTexts(field["keep"].required()); break;
    case Call::Kind::wake:
    case Call::Kind::periodic:
    case Call::Kind::reply: readWriterStep(field, call); break;
  }
  return call;
}

template <class Field>
Request readRequest(const Field& field) {
  Request request;
  request.verb = field["verb"].template choice<Request::Verb>(verbNames);
  request.namespaceName = field["namespace"].required().text();
  request.name = field["name"].required().text();
  if (request.verb == Request::Verb::get) return request;
  if (const Field uid = field["uid"]; uid.present()) request.uid = uid.text();
  if (request.verb == Request::Verb::remove) {
    request.gracePeriodSeconds = field["gracePeriodSeconds"].required().int64();
    return request;
  }
  if (const Field version = field["resourceVersion"]; version.present()) {
    request.resourceVersion = version.text();
  }
  request.status = status::readPodStatus(field["status"].required());
  return request;
}

template <class Field>
Response readResponse(const Field& field) {
  if (const Field error = field["error"]; error.present()) {
    field.fail("the status manager reports: " + error.text());
  }
  Response response;
  if (const Field version = field["version"]; version.present()) response.version = version.int32();
  response.features = readTexts(field["features"]);
  if (const Field calls = field["calls"]; calls.present())
    response.calls =
        calls.list([](const Field& name) { return name.template choice<Call::Kind>(callNames); });
  response.oneWriter = field["oneWriter"].flag();
  field["statuses"].required().forEachMember([&](std::string_view uid, const Field& cached) {
    response.statuses[std::string(uid)] = status::readPodStatus(cached.required());
  });
  if (const Field request = field["request"]; request.present()) {
    response.request = readRequest(request);
  }
  return response;
}

/// difftest exchanges millions of lines, so simdjson reads them. One that is at fault is read again
/// by the slower parser, which says more exactly where.
template <class Read>
auto decode(std::string_view line, Read read) {
  using Taped = fields::Field<status::StrictJson, fields::TapeCursor>;
  thread_local simdjson::dom::parser parser;
  const auto readSlowly = [&] {
    try {
      return read(status::parseObject(line));
    } catch (const JsonError& error) {
      throw InputError(printable(error.what()));
    }
  };
  simdjson::dom::element document;
  if (parser.parse(line.data(), line.size()).get(document) != simdjson::SUCCESS)
    return readSlowly();
  try {
    return read(Taped(fields::TapeCursor(document)));
  } catch (const JsonError&) {
    return readSlowly();
  }
}

}  // namespace

Call decodeCall(std::string_view line) {
  return decode(line, [](const auto& field) { return readCall(field); });
}

Response decodeResponse(std::string_view line) {
  return decode(line, [](const auto& field) { return readResponse(field); });
}

}  // namespace podproof::protocol
