#include "kube/client/failure.hpp"

#include <algorithm>

namespace podproof::client {
namespace {

using std::chrono::seconds;

/// A wrong clock or a broken proxy must not silence a node for good.
seconds plausible(seconds wait) { return std::clamp(wait, seconds(0), seconds(3600)); }

Failure fromCode(long code) {
  const bool serverTrouble = code >= 500 && code != 501 && code != 505;
  return {.code = code,
          .description = "HTTP " + std::to_string(code),
          .mayPass = code == 408 || code == 429 || serverTrouble,
          .versionIsUnusable = code == 410};
}

void addStatus(Failure& failure, const status::Field& object) {
  for (const char* key : {"reason", "message"}) {
    if (const std::string text = object[key].text(); !text.empty()) {
      failure.description.append(": ").append(text);
    }
  }
  const status::Field details = object["details"];
  failure.retryAfter = plausible(seconds(details["retryAfterSeconds"].int32()));
  for (const status::Field& cause : details["causes"].items()) {
    // The server is behind the version: it lags, or its store was restored.
    failure.versionIsUnusable |= cause["reason"].text() == "ResourceVersionTooLarge";
  }
}

}  // namespace

Failure failureOf(const HttpResponse& response) {
  if (response.code == 0) {
    return {.description = response.problem,
            .mayPass = !response.badCertificates && !response.noCredentials};
  }
  Failure failure = fromCode(response.code);
  try {
    addStatus(failure, status::parseObject(response.body));
  } catch (const JsonError&) {
    // A proxy answers with a page of its own. The code says enough.
  }
  if (response.retryAfter > seconds(0)) failure.retryAfter = plausible(response.retryAfter);
  return failure;
}

Failure failureOf(const status::Field& object) {
  Failure failure = fromCode(object["code"].int32());
  addStatus(failure, object);
  return failure;
}

Failure failureOf(const JsonError& error) {
  return {.description = std::string("cannot read the answer: ") + error.what()};
}

}  // namespace podproof::client
