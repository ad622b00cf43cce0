#pragma once

#include <atomic>
#include <memory>

#include "kube/client/access.hpp"
#include "kube/client/cancellation.hpp"

namespace podproof::client {

/// A user's identity as it changes, for all connections. Thread-safe.
class Credentials {
 public:
  Credentials(const User& user, std::chrono::milliseconds pluginPatience,
              const Cancellation& cancellation)
      : user_(user), pluginPatience_(pluginPatience), cancellation_(cancellation) {}

  /// Reads the token's file again, or runs the plugin if need be. Throws KubeconfigError.
  std::shared_ptr<const Identity> current();

  /// The server answered 401 to it. A plugin is run again, unless that has happened since.
  void rejected(const std::shared_ptr<const Identity>& identity);

 private:
  void rereadToken();

  const User& user_;
  const std::chrono::milliseconds pluginPatience_;
  const Cancellation& cancellation_;
  /// Held while the plugin runs, since it may be talking to a person.
  std::mutex mutex_;
  /// Null if the plugin must be run.
  std::shared_ptr<const Identity> identity_ =
      user_.plugin ? nullptr : std::make_shared<Identity>(user_.identity);
  std::atomic<std::uint64_t> failures_ = 0;
  std::string lastFailure_;
};

}  // namespace podproof::client
