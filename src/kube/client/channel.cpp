#include "kube/client/channel.hpp"

namespace podproof::client {

Channel::Channel(const Access& access, const KubeOptions& options, const Cancellation& cancellation,
                 RateLimit& rateLimit)
    : options(options),
      cancellation(cancellation),
      backoff(options.firstBackoff, options.maxBackoff),
      rateLimit_(rateLimit),
      connection_(access, options.timeout, cancellation) {}

HttpResponse Channel::perform(const HttpRequest& request) {
  // A watch is one request for minutes, and to delay it would only make the caller's view stale.
  const Steady::time_point now = Steady::now();
  if (!cancellation.sleepUntil(request.onLine ? now : rateLimit_.reserve(now))) {
    return {.problem = "cancelled"};
  }
  return connection_.perform(request);
}

void Channel::log(const std::string& subject, const std::string& text) const {
  if (!options.log || cancellation.requested()) return;
  std::string line = connection_.withoutToken(subject + ": " + text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  options.log(line);
}

}  // namespace podproof::client
