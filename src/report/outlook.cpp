#include "report/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/text.hpp"
#include "support/text.hpp"

namespace podproof::report {
namespace {

using check::Prospect;

constexpr std::size_t mostBugsListed = 4, mostProspectsListed = 7;

bool isBug(const Prospect& prospect) {
  return prospect.property->standing == model::Standing::guarantee;
}

/// Bugs are listed however rare their cause is.
std::vector<const Prospect*> listedOf(const std::vector<Prospect>& prospects) {
  std::size_t bugs = std::min<std::size_t>(std::ranges::count_if(prospects, isBug), mostBugsListed);
  std::size_t others = mostProspectsListed - bugs;
  std::vector<const Prospect*> listed;
  for (const Prospect& prospect : prospects) {
    std::size_t& room = isBug(prospect) ? bugs : others;
    if (room == 0) continue;
    --room;
    listed.push_back(&prospect);
  }
  return listed;
}

std::string causeText(const std::vector<model::Fault>& faults) {
  if (faults.size() != 1) return "With " + faultsText(faults) + ":";
  const model::FaultInfo& fault = model::faultTable()[static_cast<std::size_t>(faults[0])];
  return fmt::format("{} ({})", fault.meaning, fault.name);
}

std::string prospectText(const check::Run& run, const Prospect& prospect) {
  auto [happens, advice] = consequenceOf(*prospect.property);
  if (!prospect.remedies.empty())
    advice += " From this cause it does not happen " + join(prospect.remedies, ", or ") + ".";
  const auto& diagnosis =
      std::ranges::find(run.results, prospect.property, &check::Result::property)->diagnosis;
  if (diagnosis && diagnosis->fixed && diagnosis->fixedByRelease)
    advice += " It first holds on " + diagnosis->fixed->describe() + ".";
  return fmt::format("    - {} [{}{}]\n      {}\n", happens, isBug(prospect) ? "a bug: " : "",
                     prospect.property->name, printable(advice));
}

}  // namespace

Consequence consequenceOf(const model::Property& property) {
  static const std::vector<std::string> lines = split(
#include "consequences.txt.inc"
      , '\n');
  for (const std::string& line : lines) {
    const std::vector<std::string> cells = split(line, '|');
    if (cells[0] == property.name) return {cells.at(1), cells.at(2)};
  }
  return {};
}

std::string outlookText(const check::Run& run) {
  if (!run.outlook) return {};
  const check::Outlook& outlook = *run.outlook;
  std::string text = fmt::format("What can happen to {} on {}, the commonest cause first\n",
                                 printable(run.job.scenario), run.job.config.cluster.describe());
  const std::vector<const Prospect*> listed = listedOf(outlook.prospects);
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (i == 0 || listed[i]->faults != listed[i - 1]->faults)
      text += "  " + causeText(listed[i]->faults) + "\n";
    text += prospectText(run, *listed[i]);
  }
  if (listed.empty()) text += "  No violation was found.\n";
  for (const std::string& caution : outlook.cautions) text += "  " + printable(caution) + "\n";
  std::vector<std::string> rest;
  if (const std::size_t more = outlook.prospects.size() - listed.size(); more > 0)
    rest.push_back(fmt::format("The table has {} more.", more));
  if (const auto open =
          std::ranges::count(run.results, check::Verdict::inconclusive, &check::Result::verdict);
      open > 0)
    rest.push_back(fmt::format("Undecided: {}.", open));
  if (!outlook.triedAllRemedies) rest.emplace_back("Not every change to the manifest was tried.");
  if (!listed.empty()) rest.emplace_back("--steps or --property NAME shows the steps.");
  return text + (rest.empty() ? "" : "  " + join(rest, " ") + "\n") + "\n";
}

void addOutlook(Json& json, const check::Run& run) {
  if (!run.outlook) return;
  json["outlook"] = Json::array();
  for (const Prospect& prospect : run.outlook->prospects) {
    const auto [happens, advice] = consequenceOf(*prospect.property);
    json["outlook"].push_back({{"property", prospect.property->name},
                               {"faults", check::namesOf(prospect.faults)},
                               {"happens", happens},
                               {"advice", advice},
                               {"remedies", prospect.remedies}});
  }
  json["cautions"] = run.outlook->cautions;
}

}  // namespace podproof::report
