#pragma once

#include <optional>

#include "kube/client/channel.hpp"

namespace podproof::client {

/// Performs the status manager's requests. For one thread at a time.
class Writer {
 public:
  explicit Writer(Channel channel) : channel_(std::move(channel)) {}

  ApiReply send(const ApiRequest& request);

 private:
  struct Answer {
    ApiOutcome outcome = ApiOutcome::error;
    std::string body;
  };

  ApiReply patch(const std::string& path, const ApiRequest& request);
  ApiReply remove(const std::string& path, const std::string& uid);
  ApiReply askForPod(HttpRequest request);
  Answer ask(HttpRequest& request);
  bool lastPodIs(const ApiRequest& request) const;

  Channel channel_;
  /// The pod that the server returned last, and its status with every field.
  PodMetadata lastPod_;
  std::string lastStatusJson_;
};

}  // namespace podproof::client
