#pragma once

#include "kube/client/connection.hpp"
#include "status/json.hpp"

namespace podproof::client {

/// What went wrong with one request, by the conventions of the Kubernetes API.
struct Failure {
  /// The HTTP status, or 0 if there is none.
  long code = 0;
  std::string description;
  /// The same request may succeed later.
  bool mayPass = false;
  std::chrono::seconds retryAfter{};
  /// The server cannot continue from the resource version that it was given.
  bool versionIsUnusable = false;
};

Failure failureOf(const HttpResponse& response);
/// From the Status object that ends a watch.
Failure failureOf(const status::Field& object);
/// The response said success, but its body is not what was asked for.
Failure failureOf(const JsonError& error);

}  // namespace podproof::client
