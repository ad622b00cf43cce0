#include "kube/client/channel.hpp"

namespace podproof::client {

Channel::Channel(const Endpoint& endpoint, const KubeOptions& options,
                 const Cancellation& cancellation, RateLimit& rateLimit, Credentials& credentials)
    : options(options),
      cancellation(cancellation),
      backoff(options.firstBackoff, options.maxBackoff),
      rateLimit_(rateLimit),
      credentials_(credentials),
      connection_(endpoint, options.timeout, cancellation) {}

HttpResponse Channel::perform(const HttpRequest& request) {
  // A watch is one request for minutes, and to delay it would only make the caller's view stale.
  const Steady::time_point now = Steady::now();
  if (!cancellation.sleepUntil(request.onLine ? now : rateLimit_.reserve(now))) {
    return {.problem = "cancelled"};
  }
  std::shared_ptr<const Identity> identity;
  try {
    identity = credentials_.current();
  } catch (const KubeconfigError& error) {
    return {.problem = error.what(), .noCredentials = true};
  }
  HttpResponse response = connection_.perform(request, *identity);
  if (response.code == 401) {
    credentials_.rejected(identity);
    // A connection keeps the certificate that it began with, which may have expired since.
    if (identity->certificate.present()) connection_.close();
  }
  return response;
}

void Channel::log(const std::string& subject, const std::string& text) const {
  if (!options.log || cancellation.requested()) return;
  std::string line = connection_.withoutToken(subject + ": " + text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  options.log(line);
}

}  // namespace podproof::client
