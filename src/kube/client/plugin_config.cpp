#include "kube/client/plugin_config.hpp"

#include <yaml-cpp/binary.h>

#include <array>
#include <nlohmann/json.hpp>

#include "status/json.hpp"

namespace podproof::client {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 2> pluginVersions{"client.authentication.k8s.io/v1",
                                                         "client.authentication.k8s.io/v1beta1"};
constexpr std::array<std::string_view, 3> interactiveModes{"Never", "IfAvailable", "Always"};

/// YAML without quotes may be a flag or a number.
json scalarAsJson(const fields::Cursor& scalar) {
  const std::string text = scalar.literal();
  if (scalar.is(fields::Kind::string) && !scalar.unquoted()) return text;
  if (const auto flag = fields::parseFlag(text)) return *flag;
  const json number = json::parse(text, nullptr, false);
  return number.is_number() ? number : json(text);
}

/// `room` counts down, since aliases can make a small file stand for a huge value.
json asJson(const Setting& value, std::int64_t& room, int depth = 0) {
  if (depth > 64) value.fail("nested more than 64 deep");
  const auto charge = [&](std::size_t bytes) {
    room -= static_cast<std::int64_t>(bytes) + 1;
    if (room < 0) value.fail("the extension is larger than 64 KiB");
  };
  const bool null = value.source().is(fields::Kind::null);
  charge(null ? 0 : value.source().string().size());
  if (null) return {};
  if (!value.isMap() && !value.isList()) return scalarAsJson(value.source());
  json all = value.isMap() ? json::object() : json::array();
  if (value.isList()) {
    value.forEachItem([&](const Setting& item) { all.push_back(asJson(item, room, depth + 1)); });
  } else {
    value.forEachMember([&](std::string_view key, const Setting& member) {
      charge(key.size());
      all[std::string(key)] = asJson(member, room, depth + 1);
    });
  }
  return all;
}

std::string describeCluster(const Setting& cluster) {
  json described;
  for (const char* key : {"server", "tls-server-name", "proxy-url"}) {
    if (const std::string text = textOf(cluster[key]); !text.empty()) described[key] = text;
  }
  const Pem authority = readPem(cluster, "certificate-authority", "CERTIFICATE");
  const std::string pem =
      authority.file.empty() ? authority.data : contentOf(cluster["certificate-authority"]);
  if (!pem.empty()) {
    described["certificate-authority-data"] =
        YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(pem.data()), pem.size());
  }
  if (cluster["disable-compression"].flag()) described["disable-compression"] = true;
  for (const Setting& item : cluster["extensions"].items()) {
    if (textOf(item["name"]) != "client.authentication.k8s.io/exec") continue;
    std::int64_t room = 64 << 10;
    described["config"] = asJson(item["extension"], room);
  }
  return status::printLine(described);
}

}  // namespace

Plugin readPlugin(const Setting& exec, const Setting& cluster) {
  Plugin plugin{.place = exec.place(), .installHint = textOf(exec["installHint"])};
  plugin.apiVersion = pluginVersions[exec["apiVersion"].choice<std::size_t>(pluginVersions)];

  const Setting program = exec["command"].required();
  const bool onPath = textOf(program).find('/') == std::string::npos;
  plugin.command = {onPath ? textOf(program) : pathOf(program).lexically_normal().string()};
  for (const Setting& argument : exec["args"].items()) plugin.command.push_back(textOf(argument));

  for (const Setting& item : exec["env"].items()) {
    const std::string name = textOf(item["name"].required());
    if (name.find('=') != std::string::npos) item["name"].fail("must not have a '='");
    plugin.environment[name] = textOf(item["value"]);
  }

  if (const Setting mode = exec["interactiveMode"]; mode.present()) {
    plugin.interactive = mode.choice<Plugin::Interactive>(interactiveModes);
  } else if (plugin.apiVersion == pluginVersions.front()) {
    mode.fail("missing; v1 needs " + fields::listChoices(interactiveModes));
  }
  if (exec["provideClusterInfo"].flag()) plugin.clusterJson = describeCluster(cluster);
  return plugin;
}

}  // namespace podproof::client
