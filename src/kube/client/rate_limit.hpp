#pragma once

#include <algorithm>
#include <mutex>

#include "kube/client/cancellation.hpp"

namespace podproof::client {

/// A token bucket, which starts full. Thread-safe.
class RateLimit {
 public:
  /// A rate of zero is no limit.
  RateLimit(double perSecond, int burst) : perSecond_(perSecond), burst_(burst), tokens_(burst) {}

  /// Takes a token, and says when it may be used. Callers are served in the order of their calls.
  Steady::time_point reserve(Steady::time_point now) {
    using Seconds = std::chrono::duration<double>;
    if (perSecond_ == 0) return now;
    const std::lock_guard lock(mutex_);
    if (now > counted_) {
      tokens_ = std::min(burst_, tokens_ + (Seconds(now - counted_).count() * perSecond_));
      counted_ = now;
    }
    tokens_ -= 1;
    if (tokens_ >= 0) return now;
    return counted_ + std::chrono::round<Steady::duration>(Seconds(-tokens_ / perSecond_));
  }

 private:
  const double perSecond_;
  const double burst_;
  std::mutex mutex_;
  /// As of `counted_`. Negative while callers wait.
  double tokens_;
  Steady::time_point counted_;
};

}  // namespace podproof::client
