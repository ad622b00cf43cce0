#pragma once

#include <deque>
#include <thread>

#include "kube/client/server.hpp"

namespace podproof::node_api {

struct Delivery {
  /// Why the server refused. Empty if it did not, or if the pod is no longer there to change.
  std::string refusal;
  /// Of the object after the change; 0 if that is not known.
  std::uint64_t version = 0;
};

/// Sends requests over several connections, and repeats each until the server has decided on it.
class Outbox {
 public:
  explicit Outbox(client::Server& server);
  /// Cancels the server's requests.
  ~Outbox();
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  /// `done` is called on another thread.
  void send(client::HttpRequest request, std::function<void(const Delivery&)> done);

 private:
  void work();

  client::Server& server_;
  std::mutex mutex_;
  std::condition_variable wanted_;
  std::deque<std::pair<client::HttpRequest, std::function<void(const Delivery&)>>> waiting_;
  std::vector<std::jthread> senders_;
};

}  // namespace podproof::node_api
