#include "kube/client/server.hpp"

#include "kube/client/kubeconfig.hpp"

namespace podproof::client {
namespace {

/// A plugin may make several requests of its own, or wait for a login in a browser.
constexpr int timeoutsForPlugin = 6;

KubeOptions checked(KubeOptions options) {
  const auto require = [](bool met, const char* rule) {
    if (!met) throw std::invalid_argument(std::string("KubeOptions: ") + rule);
  };
  constexpr std::chrono::hours day{24};
  require(options.timeout.count() > 0 && options.timeout <= day,
          "timeout must be positive, and at most a day");
  require(options.attempts > 0, "attempts must be positive");
  require(options.firstBackoff.count() > 0, "firstBackoff must be positive");
  require(options.maxBackoff >= options.firstBackoff && options.maxBackoff <= day,
          "maxBackoff must be at least firstBackoff, and at most a day");
  const double rate = options.requestsPerSecond;
  require(rate == 0 || (rate >= 0.001 && rate <= 1e9),
          "requestsPerSecond must be 0 for no limit, or from 0.001 to a billion");
  require(options.burst > 0, "burst must be positive");
  return options;
}

}  // namespace

Server::Server(KubeOptions options, const std::string& serviceAccountFolder)
    : options_(checked(std::move(options))),
      access_(findAccess(options_, serviceAccountFolder)),
      rateLimit_(options_.requestsPerSecond, options_.burst),
      credentials_(access_.user, options_.timeout * timeoutsForPlugin, cancellation_) {
  initializeCurl();
}

Channel Server::newChannel() {
  return {access_.endpoint, options_, cancellation_, rateLimit_, credentials_};
}

}  // namespace podproof::client
