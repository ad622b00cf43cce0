#include "status/protocol/session.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace podproof::protocol {
namespace {

const Pod& requiredPod(const Call& call) {
  if (!call.pod) throw InputError("pod: missing");
  return *call.pod;
}

Request forWire(ApiRequest request) {
  Request out{.verb = request.verb,
              .namespaceName = std::move(request.namespaceName),
              .name = std::move(request.name),
              .status = std::move(request.merged)};
  if (!request.uid.empty()) out.uid = std::move(request.uid);
  if (!request.resourceVersion.empty()) out.resourceVersion = std::move(request.resourceVersion);
  return out;
}

}  // namespace

Response Session::handle(const Call& call) {
  Response response;
  if (auto request = apply(call)) response.request = forWire(std::move(*request));
  if (call.kind == Call::Kind::reset) response.version = currentVersion;
  for (const std::string& feature : call.features) {
    if (std::ranges::count(optionalFeatures, feature) > 0) response.features.push_back(feature);
  }
  for (const std::string& uid : core_.uids()) response.statuses.emplace(uid, *core_.status(uid));
  return response;
}

std::optional<ApiRequest> Session::apply(const Call& call) {
  using Kind = Call::Kind;
  const Pod* optionalPod = call.pod ? &*call.pod : nullptr;
  switch (call.kind) {
    case Kind::reset:
      if (call.version != currentVersion) {
        throw InputError("version: " + std::to_string(call.version) + " is not supported; use " +
                         std::to_string(currentVersion));
      }
      core_ = {};
      break;
    case Kind::sync: {
      const Pod& pod = requiredPod(call);
      PodStatus next = core_.generate(pod, call.runtime, call.podIsTerminal, call.now);
      if (call.eviction) next = withEviction(std::move(next), *call.eviction);
      core_.setStatus(pod, std::move(next), call.now);
      break;
    }
    case Kind::set: core_.setStatus(requiredPod(call), call.status, call.now); break;
    case Kind::readiness:
      core_.setReadiness(requiredPod(call), call.containerID, call.value, call.now);
      break;
    case Kind::startup:
      core_.setStartup(requiredPod(call), call.containerID, call.value, call.now);
      break;
    case Kind::terminate: core_.terminate(requiredPod(call), call.now); break;
    case Kind::removeOrphans: core_.removeOrphans(call.keep); break;
    case Kind::wake: return core_.wake(call.uid, call.node.couldHaveRunningContainers);
    case Kind::periodic:
      return core_.periodic(call.uid, optionalPod, call.node.couldHaveRunningContainers);
    case Kind::reply: return core_.reply(call.uid, call.outcome, optionalPod, call.now);
  }
  return {};
}

}  // namespace podproof::protocol
