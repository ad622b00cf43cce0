#include "support/text.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"

using namespace podproof;

TEST_CASE("text from users cannot steer a terminal") {
  CHECK(printable("a\x1b[2J\n") == "a\\x1b[2J\\x0a");
  CHECK(printable("\xc2\x9b") == "\\u009b");
  CHECK(printable("\xff\xc3") == "\\xff\\xc3");
  CHECK(printable("naïve 容器") == "naïve 容器");
}

TEST_CASE("text from users cannot become markup") {
  CHECK(xmlEscaped("<a b=\"&\">\x01") == "&lt;a b=&quot;&amp;&quot;&gt;\\x01");
}

TEST_CASE("lists and numbers are read and written as people do") {
  CHECK(split(" a, b ,,c", ',') == std::vector<std::string>{"a", "b", "c"});
  CHECK(withCommas(1234567) == "1,234,567");
  CHECK(withCommas(100) == "100");
  CHECK(counted(1, "step") == "1 step");
}

TEST_CASE("an unknown name gets its nearest choice and all the others") {
  CHECK_THROWS_WITH_AS(
      throwUnknown("fault", "rebot", {"delete", "reboot"}),
      "unknown fault 'rebot' (did you mean 'reboot'?); valid choices: delete, reboot", InputError);
}
