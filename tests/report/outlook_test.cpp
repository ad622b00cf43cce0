#include "report/outlook.hpp"

#include <doctest/doctest.h>

using namespace podproof;

TEST_CASE("each guarantee and assumption has words for a workload's owner") {
  for (const model::Property& property : model::propertyTable()) {
    CAPTURE(std::string(property.name));
    CHECK(report::consequenceOf(property).advice.empty() ==
          (property.standing == model::Standing::witness));
  }
}
