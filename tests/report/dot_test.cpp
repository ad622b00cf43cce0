#include "report/dot.hpp"

#include <doctest/doctest.h>

using podproof::report::toDot;

TEST_CASE("quotes and backslashes in a diagram stay text") {
  const std::string dot = toDot({{"title"}, "a", {{"a", R"(b"]x\)", {"label"}}}});
  CHECK(dot.find(R"(b\"]x\\")") != std::string::npos);
}
