#pragma once

#include "kube/client/backoff.hpp"
#include "kube/client/failure.hpp"
#include "podproof/kube_client.hpp"

namespace podproof::client {

/// What the writer and each watch have of their own.
struct Channel {
  Channel(const Access& access, const KubeOptions& options, const Cancellation& cancellation)
      : options(options),
        cancellation(cancellation),
        connection(access, options.timeout, cancellation),
        backoff(options.firstBackoff, options.maxBackoff) {}

  /// False if it was cancelled.
  bool awaitTurn() const { return cancellation.sleepUntil(backoff.nextTry()); }

  /// One line, without the token.
  void log(const std::string& subject, const std::string& text) const {
    if (!options.log || cancellation.requested()) return;
    std::string line = connection.withoutToken(subject + ": " + text);
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    options.log(line);
  }

  const KubeOptions& options;
  const Cancellation& cancellation;
  Connection connection;
  Backoff backoff;
};

}  // namespace podproof::client
