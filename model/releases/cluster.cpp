#include "model/releases/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/releases/gates.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::model {
namespace {

/// The two sides of "NAME=VALUE", without the spaces around them.
std::pair<std::string, std::string> nameAndValue(std::string_view setting) {
  const std::vector<std::string> parts = split(setting, '=');
  if (parts.size() == 2) return {parts[0], parts[1]};
  return {std::string(setting.substr(0, setting.find('='))), ""};
}

/// As the kubelet reads it.
bool gateValue(const std::string& gate, const std::string& text) {
  for (const char* yes : {"true", "True", "TRUE", "t", "T", "1"}) {
    if (text == yes) return true;
  }
  for (const char* no : {"false", "False", "FALSE", "f", "F", "0"}) {
    if (text == no) return false;
  }
  throwUnknown("value for feature gate " + gate + ":", text, {"true", "false"});
}

std::string refusalBy(const Release& release, const GateInfo& gate, bool value) {
  const int minor = release.minor();
  if (minor < gate.since) return fmt::format("it is new in 1.{}", gate.since);
  if (minor >= gate.removed) return fmt::format("it was removed in 1.{}", gate.removed);
  if (minor >= gate.locked && !value)
    return fmt::format("it is locked to true from 1.{}", gate.locked);
  return "";
}

bool changesModel(const Release& release, const GateInfo& gate) {
  const Release plain = Release::parse(release.name());
  return std::ranges::any_of(gate.switches,
                             [&](const GatedSwitch& row) { return plain.offers(row.id); });
}

Release withGates(const Release& given, const std::map<std::string, bool>& gates) {
  const Release plain = Release::parse(given.name());
  Release release = plain;
  for (const GateInfo& gate : gateTable()) {
    std::optional<bool> value;
    if (const auto own = gates.find(std::string(gate.name)); own != gates.end())
      value = own->second;
    if (const auto needed = gates.find(std::string(gate.needs));
        needed != gates.end() && !needed->second)
      value = false;
    if (!value || !refusalBy(plain, gate, *value).empty()) continue;
    for (const auto& [id, until] : gate.switches) {
      if (plain.minor() < until) release.set(id, *value != gate.inverted && plain.offers(id));
    }
  }
  return release;
}

}  // namespace

Cluster::Cluster(std::string_view kubelet, std::string_view controlPlane)
    : kubelet_(Release::parse(kubelet)),
      controlPlane_(controlPlane.empty() ? kubelet_ : Release::parse(controlPlane)) {}

void Cluster::set(std::string_view setting) {
  const auto [name, value] = nameAndValue(setting);
  const SwitchInfo& info = findByName(switchTable(), "switch", name);
  if (value != "on" && value != "off")
    throwUnknown(fmt::format("value for switch {}:", info.name), value, {"on", "off"});
  (info.binary == Binary::kubelet ? kubelet_ : controlPlane_).set(info.id, value == "on");
  settings_.emplace_back(setting);
}

std::string Cluster::refusalOf(const std::string& name, bool value) const {
  const GateInfo* gate = gateNamed(name);
  if (gate == nullptr || refusalBy(controlPlane_, *gate, value).empty()) return "";
  return refusalBy(kubelet_, *gate, value);
}

void Cluster::setGate(std::string_view setting) {
  const auto [name, text] = nameAndValue(setting);
  if (std::ranges::count(otherGates(), name) == 0) findByName(gateTable(), "feature gate", name);
  const bool value = gateValue(name, text);
  if (const std::string refusal = refusalOf(name, value); !refusal.empty())
    throw InputError(
        fmt::format("{} cannot be {} on {}: {}", name, value, kubelet_.name(), refusal));
  gates_[name] = value;
  for (const GateInfo& gate : gateTable()) {
    const auto own = gates_.find(std::string(gate.name));
    const auto needed = gates_.find(std::string(gate.needs));
    if (own != gates_.end() && needed != gates_.end() && own->second && !needed->second)
      throw InputError(fmt::format("{} needs {}, which is false", gate.name, gate.needs));
  }
  applyOverrides();
}

void Cluster::applyOverrides() {
  kubelet_ = withGates(kubelet_, gates_);
  controlPlane_ = withGates(controlPlane_, gates_);
  for (const std::string& setting : std::exchange(settings_, {})) set(setting);
}

Cluster Cluster::movedTo(std::string_view kubelet, std::string_view controlPlane) const {
  Cluster moved(kubelet, controlPlane);
  moved.settings_ = settings_;
  for (const auto& [name, value] : gates_) {
    if (moved.refusalOf(name, value).empty()) moved.gates_[name] = value;
  }
  moved.applyOverrides();
  return moved;
}

bool Cluster::has(Switch which) const {
  const Binary binary = switchTable()[static_cast<std::size_t>(which)].binary;
  return (binary == Binary::kubelet ? kubelet_ : controlPlane_).has(which);
}

std::vector<std::string> Cluster::gates() const {
  std::vector<std::string> all;
  all.reserve(gates_.size());
  for (const auto& [name, value] : gates_) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

std::string Cluster::describe() const {
  std::string text = "kubelet " + kubelet_.name();
  if (controlPlane_.name() != kubelet_.name()) text += ", control plane " + controlPlane_.name();
  std::vector<std::string> overrides;
  for (const auto& [name, value] : gates_) {
    const GateInfo* gate = gateNamed(name);
    const bool modelled =
        gate != nullptr && (changesModel(kubelet_, *gate) || changesModel(controlPlane_, *gate));
    overrides.push_back(fmt::format("{}={}{}", name, value, modelled ? "" : " (not modelled)"));
  }
  overrides.insert(overrides.end(), settings_.begin(), settings_.end());
  return overrides.empty() ? text : text + " with " + join(overrides, ", ");
}

}  // namespace podproof::model
