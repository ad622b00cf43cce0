// libFuzzer target: any bytes are either read or refused with a message fit for a terminal.
#include <cstdlib>

#include "audit/auditor.hpp"
#include "pod/reader.hpp"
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
    const pod::ReadSummary summary = pod::readEventsFromBytes(
        "input", {reinterpret_cast<const char*>(data), size}, [&](const pod::Event& event) {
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
