#include "support/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "support/text.hpp"

namespace podproof {
namespace {

std::string escapedLines(const std::string& text) {
  std::string escaped;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) escaped += xmlEscaped(line) + "\n";
  return escaped;
}

}  // namespace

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
    xml += fmt::format(R"(<testcase classname="{}" name="{}">)", xmlEscaped(test.className),
                       xmlEscaped(test.name));
    if (test.status != passed) {
      constexpr std::array elements{"", "failure", "error", "skipped"};
      xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         elements.at(static_cast<std::size_t>(test.status)),
                         xmlEscaped(test.message), escapedLines(test.details));
    }
    const std::string output = (test.status == passed ? test.details : "") + test.output;
    if (!output.empty()) xml += "<system-out>" + escapedLines(output) + "</system-out>";
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace podproof
