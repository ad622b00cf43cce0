#include "support/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "support/text.hpp"

namespace podproof {

std::string toJunit(const std::string& suite, const std::vector<JunitCase>& cases) {
  using enum JunitCase::Status;
  const auto count = [&](JunitCase::Status status) {
    return std::ranges::count(cases, status, &JunitCase::status);
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      xmlEscaped(suite), cases.size(), count(failed), count(error), count(skipped));
  for (const JunitCase& test : cases) {
    std::string details;
    std::istringstream lines(test.details);
    for (std::string line; std::getline(lines, line);) details += xmlEscaped(line) + "\n";

    xml += fmt::format(R"(<testcase classname="{}" name="{}">)", xmlEscaped(test.className),
                       xmlEscaped(test.name));
    if (test.status != passed) {
      constexpr std::array elements{"", "failure", "error", "skipped"};
      xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         elements.at(static_cast<std::size_t>(test.status)),
                         xmlEscaped(test.message), details);
    } else if (!details.empty()) {
      xml += "<system-out>" + details + "</system-out>";
    }
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace podproof
