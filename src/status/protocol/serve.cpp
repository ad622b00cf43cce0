#include "status/protocol/serve.hpp"

#include <istream>
#include <ostream>

#include "status/protocol/session.hpp"
#include "status/protocol/wire.hpp"
#include "support/error.hpp"

namespace podproof::protocol {

std::size_t serve(std::istream& in, std::ostream& out) {
  Session session;
  std::size_t badLines = 0;
  std::string line;
  for (std::size_t number = 1; std::getline(in, line); ++number) {
    const auto refuse = [&](const std::exception& error) {
      ++badLines;
      out << encodeError("line " + std::to_string(number) + ": " + error.what());
    };
    try {
      out << encode(session.handle(decodeCall(line)));
    } catch (const InputError& error) {
      refuse(error);
    } catch (const std::logic_error& error) {
      refuse(error);
    }
    if (!(out << '\n' << std::flush)) throw InputError("cannot write a response");
  }
  if (in.bad()) throw InputError("cannot read the calls");
  return badLines;
}

}  // namespace podproof::protocol
