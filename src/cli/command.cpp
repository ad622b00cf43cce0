#include "cli/command.hpp"

#include <fmt/core.h>

#include <charconv>

#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

template <class Number>
Number parseNumber(const std::string& name, const std::string& text, const char* kind, Number least,
                   Number most) {
  Number value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || !(value >= least && value <= most)) {
    throw InputError(fmt::format("{}: '{}' is not a {} from {} to {}", name, printable(text), kind,
                                 least, most));
  }
  return value;
}

}  // namespace

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? given_.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  return split(join(all(name), ","), ',');
}

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? given_.at(name).back() : fallback;
}

std::optional<double> Arguments::number(const std::string& name, double least, double most) const {
  if (!has(name)) return {};
  return parseNumber(name, text(name), "number", least, most);
}

std::optional<int> Arguments::integer(const std::string& name, int least, int most) const {
  if (!has(name)) return {};
  return parseNumber(name, text(name), "whole number", least, most);
}

model::Cluster Arguments::cluster() const {
  const auto release = [&](const std::string& option, const std::string& fallback) {
    return within(option, [&] { return model::Release::parse(text(option, fallback)).name(); });
  };
  const std::string kubelet = release("--kubelet", "reference");
  return overridden(model::Cluster(kubelet, release("--control-plane", kubelet)));
}

model::Cluster Arguments::overridden(model::Cluster cluster) const {
  for (const std::string& gate : list("--feature-gates"))
    within("--feature-gates", [&] { cluster.setGate(gate); });
  for (const std::string& setting : list("--set")) within("--set", [&] { cluster.set(setting); });
  return cluster;
}

Registration::Registration(Command command) {
  const std::string name = command.name;
  commands().emplace(name, std::move(command));
}

std::map<std::string, Command>& commands() {
  static std::map<std::string, Command> all;
  return all;
}

Option jsonOption() { return {"--json", "", "Print the result as JSON"}; }

Option baselineOption() {
  return {"--baseline", "FILE", "An earlier --json report: fail only for what is new"};
}

Option gatesOption() {
  return {"--feature-gates", "G=BOOL,..",
          "Feature gates that differ from the release's defaults; see `list gates`", true};
}

std::vector<Option> clusterOptions(const std::vector<Option>& others) {
  std::vector<Option> options = {
      {"--kubelet", "V", "The kubelet's release: 1.17, v1.29.4-eks-1a2b, or reference (default)"},
      {"--control-plane", "V", "The control plane's release (default: the kubelet's)"},
      gatesOption(),
      {"--set", "SWITCH=on|off", "Override a behaviour switch; see `list switches`", true}};
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

}  // namespace podproof::cli
