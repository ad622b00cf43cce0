// libFuzzer target: any bytes are either read or refused with a message fit for a terminal.
// Those after a leading = are a rule in CEL, and any others a stream.
#include <cstdlib>

#include "jobs/audit/auditor.hpp"
#include "kube/reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void tryAsRule(const std::string& text) {
  using namespace podproof;
  static const cel::Pod pod(R"({"metadata":{"labels":{"a":"b"}},"status":{"phase":"Failed",
      "startTime":"2026-01-01T00:00:00Z","containerStatuses":[{"state":{"running":{}}}]}})");
  try {
    const std::string file = "podproofRules: 1\nrules:\n- name: a\n  rule: >\n    " + text;
    for (const cel::Rule& rule : cel::parseRules("input", file)) cel::judge(rule, pod, &pod);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("input:") && printable(message) == message);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace podproof;
  if (size > 0 && data[0] == '=') {
    tryAsRule({data + 1, data + size});
    return 0;
  }
  audit::Auditor auditor;
  std::uint64_t last = 0;
  try {
    const kube::ReadSummary summary = kube::readEventsFromBytes(
        "input", {reinterpret_cast<const char*>(data), size}, [&](const kube::Event& event) {
          require(event.number > last && event.line > 0);
          last = event.number;
          auditor.observe(event);
        });
    require(last > 0 && summary.events >= last);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("input:") && printable(message) == message);
  }
  return 0;
}
