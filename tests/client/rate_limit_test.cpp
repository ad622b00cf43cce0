#include "kube/client/rate_limit.hpp"

#include <doctest/doctest.h>

#include <vector>

using namespace podproof::client;
using namespace std::chrono_literals;

namespace {

using Waits = std::vector<std::int64_t>;

/// In milliseconds, for `count` callers that come at the same time.
Waits waitsAt(RateLimit& limit, Steady::duration time, std::size_t count) {
  const Steady::time_point now(1h + time);
  Waits waits(count);
  for (std::int64_t& wait : waits) wait = (limit.reserve(now) - now) / 1ms;
  return waits;
}

}  // namespace

TEST_CASE("a burst goes at once, and the rest at the rate") {
  RateLimit limit(4, 3);
  CHECK(waitsAt(limit, 0s, 5) == Waits{0, 0, 0, 250, 500});
  CHECK(waitsAt(limit, 250ms, 1) == Waits{500});
}

TEST_CASE("a quiet time refills the bucket, up to the burst") {
  RateLimit limit(4, 3);
  waitsAt(limit, 0s, 3);
  CHECK(waitsAt(limit, 500ms, 3) == Waits{0, 0, 250});
  CHECK(waitsAt(limit, 1h, 4) == Waits{0, 0, 0, 250});
}

TEST_CASE("a caller that read the clock before another gains nothing by it") {
  RateLimit limit(1, 1);
  waitsAt(limit, 10s, 1);
  CHECK(waitsAt(limit, 9s, 1) == Waits{2000});
}

TEST_CASE("a rate of zero is no limit") {
  RateLimit limit(0, 1);
  CHECK(waitsAt(limit, 0s, 100) == Waits(100, 0));
}
