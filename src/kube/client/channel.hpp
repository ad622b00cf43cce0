#pragma once

#include "kube/client/backoff.hpp"
#include "kube/client/connection.hpp"
#include "kube/client/credentials.hpp"
#include "kube/client/rate_limit.hpp"
#include "podproof/kube_client.hpp"

namespace podproof::client {

/// One kept-alive connection, for one thread at a time. It must not outlive its Server.
class Channel {
 public:
  Channel(const Endpoint& endpoint, const KubeOptions& options, const Cancellation& cancellation,
          RateLimit& rateLimit, Credentials& credentials);

  /// One attempt, with the current credentials. Unless it is a watch, it waits for the rate limit.
  HttpResponse perform(const HttpRequest& request);

  /// Waits for `backoff`, which is the caller's to keep. False if it was cancelled.
  bool awaitTurn() const { return cancellation.sleepUntil(backoff.nextTry()); }

  /// One line, without the token.
  void log(const std::string& subject, const std::string& text) const;

  const KubeOptions& options;
  const Cancellation& cancellation;
  Backoff backoff;

 private:
  RateLimit& rateLimit_;
  Credentials& credentials_;
  Connection connection_;
};

}  // namespace podproof::client
