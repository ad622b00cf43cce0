#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bridge/exits.hpp"
#include "cli/limits.hpp"
#include "formats/scenario.hpp"
#include "model/names.hpp"
#include "model/releases/gates.hpp"
#include "model/releases/neighbours.hpp"
#include "report/json.hpp"

namespace podproof::cli {
namespace {

using model::Binary;
using model::Cluster;
using model::faultTable;
using model::namesOf;
using model::Release;
using model::SwitchInfo;
using model::switchTable;
using report::Json;

/// An entry of a list: the text after its name, and its other JSON fields.
struct Entry {
  std::string name;
  std::string text;
  Json fields;
};

std::vector<Entry> scenarios(const Cluster&) {
  std::vector<Entry> entries;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    Json fields{{"about", scenario.about},
                {"properties", scenario.properties},
                {"bounds", scenario::toJson(scenario.bounds)}};
    for (const model::PodShape& pod : scenario.pods) fields["pods"].push_back(pod.describe());
    entries.push_back({scenario.name, scenario.about, fields});
  }
  return entries;
}

std::vector<Entry> properties(const Cluster&) {
  std::vector<Entry> entries;
  for (const model::Property& property : model::propertyTable()) {
    entries.push_back({std::string(property.name),
                       fmt::format("{:<11}{}", nameOf(property.standing), property.meaning),
                       {{"standing", nameOf(property.standing)},
                        {"liveness", property.recurs != nullptr},
                        {"meaning", property.meaning}}});
  }
  return entries;
}

std::vector<Entry> switches(const Cluster& cluster) {
  std::vector<Entry> entries;
  for (const SwitchInfo& info : switchTable()) {
    const std::vector<std::string> since(info.since.begin(), info.since.end());
    std::string origin = since.empty() ? "reference only" : "from " + join(since, ", ");
    if (info.pullRequest != 0) origin += fmt::format("; PR {}", info.pullRequest);
    Json fields{{"on", cluster.has(info.id)},
                {"binary", info.binary == Binary::kubelet ? "kubelet" : "controlPlane"},
                {"since", since},
                {"before", info.before},
                {"after", info.after}};
    if (info.pullRequest != 0) fields["pullRequest"] = info.pullRequest;
    entries.push_back(
        {std::string(info.name),
         fmt::format("{:<4}({})\n    off: {}\n    on:  {}", cluster.has(info.id) ? "on" : "off",
                     origin, info.before, info.after),
         fields});
  }
  return entries;
}

std::vector<Entry> gates(const Cluster& cluster) {
  std::vector<Entry> entries;
  for (const model::GateInfo& gate : model::gateTable()) {
    const bool on = cluster.has(gate.switches.front().id) != gate.inverted;
    Json fields{{"on", on}, {"since", fmt::format("1.{}", gate.since)}};
    std::string life = fmt::format("from 1.{}", gate.since);
    for (const auto& [word, minor] :
         {std::pair{"locked", gate.locked}, {"removed", gate.removed}}) {
      if (minor == model::neverMinor) continue;
      fields[word] = fmt::format("1.{}", minor);
      life += fmt::format(", {} in 1.{}", word, minor);
    }
    std::vector<std::string> names;
    for (const model::GatedSwitch& row : gate.switches) names.emplace_back(infoOf(row.id).name);
    fields["switches"] = names;
    entries.push_back({std::string(gate.name),
                       fmt::format("{:<6}({}) {} {}", on, life,
                                   gate.inverted ? "turns off" : "turns on", join(names, ", ")),
                       fields});
  }
  return entries;
}

std::vector<Entry> releases(const Cluster&) {
  std::vector<Entry> entries;
  std::optional<Release> previous;
  for (const Release& release : Release::landmarks()) {
    std::vector<std::string> on;
    std::vector<std::string> changes;
    for (const SwitchInfo& info : switchTable()) {
      if (release.has(info.id)) on.emplace_back(info.name);
      if (previous && previous->has(info.id) != release.has(info.id))
        changes.push_back((release.has(info.id) ? "+" : "-") + std::string(info.name));
    }
    entries.push_back({release.name(), join(changes, " "), {{"switches", on}}});
    previous = release;
  }
  return entries;
}

std::vector<Entry> exits(const Cluster&) {
  std::vector<Entry> entries;
  for (std::size_t i = 1; i < namesOf<model::Exit>().size(); ++i) {
    const bridge::Ending ending = bridge::endingOf(static_cast<model::Exit>(i));
    entries.push_back({namesOf<model::Exit>()[i],
                       fmt::format("{} {}", ending.code,
                                   ending.reason.empty() ? "with no reason" : ending.reason),
                       {{"exitCode", ending.code}, {"reason", ending.reason}}});
  }
  return entries;
}

template <auto Table>
std::vector<Entry> meanings(const Cluster&) {
  std::vector<Entry> entries;
  for (const auto& row : Table())
    entries.push_back(
        {std::string(row.name), std::string(row.meaning), {{"meaning", row.meaning}}});
  return entries;
}

struct Topic {
  std::string_view name;
  std::vector<Entry> (*entries)(const Cluster&);
};

Exit list(const Arguments& arguments) {
  constexpr std::array<Topic, 8> topics{{{"scenarios", scenarios},
                                         {"properties", properties},
                                         {"switches", switches},
                                         {"gates", gates},
                                         {"releases", releases},
                                         {"faults", meanings<faultTable>},
                                         {"exits", exits},
                                         {"reductions", meanings<reduce::reductionTable>}}};
  const Topic& topic = findByName(topics, "list", arguments.text("WHAT"));
  const std::vector<Entry> entries = topic.entries(arguments.cluster());
  Json json = report::header(arguments.cluster());
  std::size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.name.size());
  for (const Entry& entry : entries) {
    json[std::string(topic.name)].emplace_back(Json{{"name", entry.name}}).update(entry.fields);
    if (!arguments.has("--json"))
      say(entry.text.empty() ? entry.name + "\n"
                             : fmt::format("{:<{}}  {}\n", entry.name, width, entry.text));
  }
  if (arguments.has("--json")) report::print(json);
  return Exit::fine;
}

const Registration listRegistration(
    {"list", "List what the model has",
     clusterOptions({{"WHAT", "",
                      "scenarios, properties, switches, releases, faults, exits or reductions"},
                     jsonOption()}),
     list});

}  // namespace
}  // namespace podproof::cli
