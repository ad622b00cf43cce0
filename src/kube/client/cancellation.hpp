#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace podproof::client {

using Steady = std::chrono::steady_clock;

/// A flag that is raised once, and wakes those who sleep on it.
class Cancellation {
 public:
  void request() {
    const std::lock_guard lock(mutex_);
    requested_ = true;
    signal_.notify_all();
  }

  bool requested() const {
    const std::lock_guard lock(mutex_);
    return requested_;
  }

  /// False if it was cancelled.
  bool sleepUntil(Steady::time_point end) const {
    std::unique_lock lock(mutex_);
    return !signal_.wait_until(lock, end, [this] { return requested_; });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable signal_;
  bool requested_ = false;
};

}  // namespace podproof::client
