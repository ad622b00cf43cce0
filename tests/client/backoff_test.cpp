#include "kube/client/backoff.hpp"

#include <doctest/doctest.h>

#include <set>

using namespace podproof::client;
using namespace std::chrono_literals;

namespace {

Steady::duration pauseAfterFailure(Backoff& backoff, Steady::duration retryAfter = {}) {
  const Steady::time_point now(1h);
  backoff.failed(now, retryAfter);
  return backoff.nextTry() - now;
}

bool isUpperHalfOf(Steady::duration step, Steady::duration pause) {
  return pause >= step / 2 && pause <= step;
}

}  // namespace

TEST_CASE("the pause doubles up to its limit, and starts again after a success") {
  Backoff backoff(1s, 20s);
  for (const auto step : {1s, 2s, 4s, 8s, 16s, 20s, 20s, 20s}) {
    CHECK(isUpperHalfOf(step, pauseAfterFailure(backoff)));
  }
  backoff.reset();
  CHECK(isUpperHalfOf(1s, pauseAfterFailure(backoff)));
}

TEST_CASE("Retry-After lengthens a pause, even past the limit, and never shortens it") {
  Backoff backoff(8s, 8s);
  CHECK(pauseAfterFailure(backoff, 60s) == 60s);
  CHECK(isUpperHalfOf(8s, pauseAfterFailure(backoff, 1s)));
}

TEST_CASE("pauses are spread out") {
  Backoff backoff(1s, 1s);
  std::set<Steady::duration> pauses;
  for (int i = 0; i < 20; ++i) pauses.insert(pauseAfterFailure(backoff));
  CHECK(pauses.size() > 1);
}
