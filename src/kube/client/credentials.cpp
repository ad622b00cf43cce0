#include "kube/client/credentials.hpp"

#include "kube/client/plugin.hpp"
#include "kube/client/setting.hpp"

namespace podproof::client {
namespace {

bool hasExpired(const Identity& identity) {
  // In seconds: a far date does not fit the clock's own unit.
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return identity.expiry && now >= *identity.expiry;
}

}  // namespace

std::shared_ptr<const Identity> Credentials::current() {
  const std::uint64_t failuresBefore = failures_;
  const std::lock_guard lock(mutex_);
  if (!user_.tokenFile.empty()) rereadToken();
  if (!user_.plugin || (identity_ && !hasExpired(*identity_))) return identity_;
  // Those who waited for a run share its failure, and do not each wait for one of their own.
  if (failures_ != failuresBefore) throw KubeconfigError(lastFailure_);
  try {
    identity_ =
        std::make_shared<Identity>(runPlugin(*user_.plugin, pluginPatience_, cancellation_));
  } catch (const KubeconfigError& error) {
    lastFailure_ = error.what();
    ++failures_;
    throw;
  }
  return identity_;
}

void Credentials::rejected(const std::shared_ptr<const Identity>& identity) {
  const std::lock_guard lock(mutex_);
  if (user_.plugin && identity == identity_) identity_.reset();
}

// While the file holds no token, as in a rotation, the last one stays.
void Credentials::rereadToken() {
  std::string cause;
  std::string token = tokenIn(readSmallFile(user_.tokenFile, cause).value_or(""));
  if (token.empty() || token == identity_->token) return;
  auto rotated = std::make_shared<Identity>(*identity_);
  rotated->token = std::move(token);
  identity_ = std::move(rotated);
}

}  // namespace podproof::client
