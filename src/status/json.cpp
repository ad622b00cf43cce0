#include "status/json.hpp"

#include <nlohmann/json.hpp>

#include "status/json_reader.hpp"
#include "status/json_writer.hpp"

namespace podproof::status {

std::string StrictJson::quote(std::string_view text) { return printLine(std::string(text)); }

Field parseObject(std::string_view text, std::string name) {
  const auto tree = fields::parseJson(text);
  if (tree->fault) throw JsonError("not JSON: " + tree->fault->cause);
  const Field document(fields::Cursor(tree, tree->documents().front()));
  if (!document.isMap()) document.refuse("a JSON object");
  return Field(document.source().named(std::move(name)));
}

std::string printLine(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace podproof::status

namespace podproof {

Pod parsePod(std::string_view json) { return status::readPod(status::parseObject(json, "pod")); }

PodStatus parsePodStatus(std::string_view json) {
  return status::readPodStatus(status::parseObject(json, "status"));
}

std::string printPod(const Pod& pod) {
  status::JsonWriter out;
  status::writePod(out, pod);
  return out.take();
}

std::string printPodStatus(const PodStatus& status) {
  status::JsonWriter out;
  status::writePodStatus(out, status);
  return out.take();
}

}  // namespace podproof
