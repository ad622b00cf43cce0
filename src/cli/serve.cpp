#include "status/protocol/serve.hpp"

#include <iostream>

#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

Exit serve(const Arguments&) {
  std::ios::sync_with_stdio(false);  // else std::cin reads a byte at a time
  if (const std::size_t bad = protocol::serve(std::cin, std::cout); bad > 0) {
    throw InputError(counted(bad, "bad line") + "; the responses give the causes");
  }
  return Exit::fine;
}

const Registration serveRegistration(
    {"serve",
     "Run the status manager behind the JSON-lines protocol of difftest --impl",
     {},
     serve});

}  // namespace
}  // namespace podproof::cli
