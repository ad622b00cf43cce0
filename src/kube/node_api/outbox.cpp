#include "kube/node_api/outbox.hpp"

#include <charconv>

#include "kube/client/failure.hpp"

namespace podproof::node_api {
namespace {

constexpr int connections = 16;

/// The object's own comes before any in its spec or status.
std::uint64_t versionIn(std::string_view body) {
  constexpr std::string_view key = R"("resourceVersion":")";
  std::uint64_t version = 0;
  if (const std::size_t at = body.find(key); at != std::string_view::npos)
    std::from_chars(body.data() + at + key.size(), body.data() + body.size(), version);
  return version;
}

std::optional<Delivery> deliver(client::Channel& channel, const client::HttpRequest& request) {
  while (channel.awaitTurn()) {
    const client::HttpResponse response = channel.perform(request);
    const long code = response.code;
    if (code / 100 == 2) {
      channel.backoff.reset();
      return Delivery{"", versionIn(response.body)};
    }
    const client::Failure failure = client::failureOf(response);
    if (code == 404 || code == 409) return Delivery();
    // A server that has just started denies everyone for a moment.
    if (code / 100 == 4 && !failure.mayPass && code != 401 && code != 403)
      return Delivery{failure.description};
    channel.log(request.method + " " + request.path, failure.description);
    channel.backoff.failed(client::Steady::now(), failure.retryAfter);
  }
  return {};
}

}  // namespace

Outbox::Outbox(client::Server& server) : server_(server) {
  for (int i = 0; i < connections; ++i) senders_.emplace_back([this] { work(); });
}

Outbox::~Outbox() {
  const std::lock_guard lock(mutex_);
  server_.cancel();
  wanted_.notify_all();
}

void Outbox::send(client::HttpRequest request, std::function<void(const Delivery&)> done) {
  const std::lock_guard lock(mutex_);
  waiting_.emplace_back(std::move(request), std::move(done));
  wanted_.notify_one();
}

void Outbox::work() {
  client::Channel channel = server_.newChannel();
  for (;;) {
    std::unique_lock lock(mutex_);
    wanted_.wait(lock, [&] { return !waiting_.empty() || channel.cancellation.requested(); });
    if (channel.cancellation.requested()) return;
    const auto [request, done] = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    if (const std::optional<Delivery> delivery = deliver(channel, request)) done(*delivery);
  }
}

}  // namespace podproof::node_api
