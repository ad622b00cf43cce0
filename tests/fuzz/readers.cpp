// libFuzzer target: any bytes are either read or refused with a message fit for a terminal.
#include <cstdlib>

#include "jobs/audit/auditor.hpp"
#include "kube/reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace podproof;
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
