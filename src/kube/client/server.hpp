// What other rooms use of the client: any request, and any collection.
#pragma once

#include "kube/client/channel.hpp"
#include "kube/client/watch.hpp"

namespace podproof::client {

/// An API server, and what all connections to it share. Thread-safe.
class Server {
 public:
  /// Does not connect. Throws KubeconfigError, or std::invalid_argument for an option.
  explicit Server(KubeOptions options, const std::string& serviceAccountFolder =
                                           "/var/run/secrets/kubernetes.io/serviceaccount");

  Channel newChannel();

  /// Ends the requests of all channels within about a second, and all later ones at once.
  void cancel() { cancellation_.request(); }
  const Cancellation& cancellation() const { return cancellation_; }

 private:
  const KubeOptions options_;
  const Access access_;
  Cancellation cancellation_;
  RateLimit rateLimit_;
  Credentials credentials_;
};

}  // namespace podproof::client
