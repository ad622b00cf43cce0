#include "formats/seal.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace podproof::spec {
namespace {

constexpr std::string_view opening = "<!-- podproof spec ";

}  // namespace

std::uint64_t hashOf(std::string_view text) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693> crc;  // CRC-64/ECMA
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

std::string sealed(const std::string& content, std::string_view sources) {
  return fmt::format("{}{}{:016x} {:016x} -->\n", content, opening, hashOf(sources),
                     hashOf(content));
}

bool isSealed(const std::string& file, std::string_view sources) {
  return file == sealed(file.substr(0, file.rfind(opening)), sources);
}

}  // namespace podproof::spec
