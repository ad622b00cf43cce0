#include "kube/client/writer.hpp"

#include <nlohmann/json.hpp>

#include "kube/client/failure.hpp"
#include "kube/client/patch.hpp"
#include "status/json_reader.hpp"

namespace podproof::client {
namespace {

using nlohmann::json;
using Verb = ApiRequest::Verb;

void require(bool met, const char* what) {
  if (!met) throw std::invalid_argument(std::string("KubeClient::send: the request lacks ") + what);
}

/// Any other would address a collection, and a DELETE would then take every pod in it.
bool isObjectName(const std::string& name) { return !name.empty() && name != "." && name != ".."; }

std::string subjectOf(const HttpRequest& request) {
  return request.method + " " + request.path.substr(0, request.path.find('?'));
}

}  // namespace

ApiReply Writer::send(const ApiRequest& request) {
  require(isObjectName(request.namespaceName), "a namespace");
  require(isObjectName(request.name), "a name");
  const std::string path = "/api/v1/namespaces/" + urlEncoded(request.namespaceName) + "/pods/" +
                           urlEncoded(request.name);
  if (request.verb == Verb::get) return askForPod({.path = path});
  require(!request.uid.empty(), "a UID");
  if (request.verb == Verb::remove) return remove(path, request.uid);
  require(!request.resourceVersion.empty(), "a resource version");
  return patch(path, request);
}

bool Writer::lastPodIs(const ApiRequest& request) const {
  return lastPod_.uid == request.uid && lastPod_.resourceVersion == request.resourceVersion;
}

ApiReply Writer::patch(const std::string& path, const ApiRequest& request) {
  json serverStatus;
  if (needsServerStatus(request)) {
    // Normally the last request was the GET that this patch was made from.
    if (!lastPodIs(request)) {
      const ApiOutcome outcome = askForPod({.path = path}).outcome;
      if (outcome != ApiOutcome::ok) return {.outcome = outcome};
      if (!lastPodIs(request)) return {.outcome = ApiOutcome::conflict};
    }
    serverStatus = json::parse(lastStatusJson_);
  }
  return askForPod({.method = "PATCH",
                    .path = path + "/status",
                    .contentType = "application/strategic-merge-patch+json",
                    .body = statusPatch(request, serverStatus)});
}

ApiReply Writer::remove(const std::string& path, const std::string& uid) {
  json options;
  options["apiVersion"] = "v1";
  options["kind"] = "DeleteOptions";
  options["gracePeriodSeconds"] = 0;
  options["preconditions"]["uid"] = uid;
  HttpRequest request{.method = "DELETE",
                      .path = path,
                      .contentType = "application/json",
                      .body = status::printLine(options)};
  return {.outcome = ask(request).outcome};
}

ApiReply Writer::askForPod(HttpRequest request) {
  const Answer answer = ask(request);
  if (answer.outcome != ApiOutcome::ok) return {.outcome = answer.outcome};
  try {
    const status::Field document = status::parseObject(answer.body, "pod");
    Pod pod = status::readPod(document);
    // Without its UID it would pass for another pod of the same name.
    document["metadata"]["uid"].required();
    lastPod_ = pod.metadata;
    lastStatusJson_ = document["status"].source().json();
    return {.outcome = ApiOutcome::ok, .pod = std::move(pod)};
  } catch (const JsonError& error) {
    channel_.log(subjectOf(request), failureOf(error).description);
    return {.outcome = ApiOutcome::error};
  }
}

// A write whose outcome is unknown is safe to repeat, since its preconditions let it apply once.
Writer::Answer Writer::ask(HttpRequest& request) {
  const KubeOptions& options = channel_.options;
  request.path += "?timeout=" + std::to_string(options.timeout.count()) + "ms";
  for (int attempt = 0; attempt < options.attempts; ++attempt) {
    // A long Retry-After is honoured by failing, so that the caller is not blocked meanwhile.
    const bool longPause = channel_.backoff.nextTry() > Steady::now() + options.maxBackoff;
    if (longPause || !channel_.awaitTurn()) break;

    HttpResponse response = channel_.perform(request);
    if (response.code / 100 == 2) {
      channel_.backoff.reset();
      return {ApiOutcome::ok, std::move(response.body)};
    }
    const Failure failure = failureOf(response);
    // These would meet the requests for every other pod too.
    if (failure.mayPass || failure.code == 0 || failure.code == 401) {
      channel_.backoff.failed(Steady::now(), failure.retryAfter);
    } else {
      channel_.backoff.reset();
    }
    if (failure.code == 404) return {ApiOutcome::notFound};
    if (failure.code == 409) return {ApiOutcome::conflict};
    channel_.log(subjectOf(request), failure.description);
    if (!failure.mayPass) break;
  }
  return {ApiOutcome::error};
}

}  // namespace podproof::client
