#pragma once

#include <algorithm>
#include <random>

#include "kube/client/cancellation.hpp"

namespace podproof::client {

/// When the server may be asked again. It outlasts a request, so that many pods do not each start
/// afresh on a server that is in trouble.
class Backoff {
 public:
  Backoff(Steady::duration first, Steady::duration longest)
      : first_(first), longest_(longest), step_(first) {}

  void failed(Steady::time_point now, Steady::duration retryAfter = {}) {
    // Spread out, so that the nodes of a cluster do not all come back at once.
    std::uniform_int_distribution<Steady::rep> spread(step_.count() / 2, step_.count());
    nextTry_ = now + std::max(Steady::duration(spread(random_)), retryAfter);
    step_ = std::min(step_ * 2, longest_);
  }

  void reset() { step_ = first_; }

  Steady::time_point nextTry() const { return nextTry_; }

 private:
  Steady::duration first_;
  Steady::duration longest_;
  Steady::duration step_;
  Steady::time_point nextTry_;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace podproof::client
