#include "kube/json_fault.hpp"

#include <nlohmann/json.hpp>

namespace podproof::kube {
namespace {

// The names are those of nlohmann's SAX interface.
struct FaultFinder {
  static bool null() { return true; }
  static bool boolean(bool) { return true; }
  static bool number_integer(std::int64_t) { return true; }
  static bool number_unsigned(std::uint64_t) { return true; }
  static bool number_float(double, const std::string&) { return true; }
  static bool string(std::string&) { return true; }
  static bool binary(nlohmann::json::binary_t&) { return true; }
  static bool start_object(std::size_t) { return true; }
  static bool key(std::string&) { return true; }
  static bool end_object() { return true; }
  static bool start_array(std::size_t) { return true; }
  static bool end_array() { return true; }

  bool parse_error(std::size_t bytesRead, const std::string&, const std::exception& error) {
    // "[id] parse error at <place>: <context> - <cause>; last read: '<input of any length>'"
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
    fault = {bytesRead - 1, std::string(cause)};
    return false;
  }

  std::optional<JsonFault> fault;
};

}  // namespace

std::optional<JsonFault> findJsonFault(std::string_view text) {
  FaultFinder finder;
  nlohmann::json::sax_parse(text, &finder);
  return finder.fault;
}

}  // namespace podproof::kube
