#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bridge/manifest.hpp"
#include "cli/limits.hpp"
#include "model/names.hpp"
#include "report/json.hpp"

namespace podproof::cli {
namespace {

Exit phase(const Arguments& arguments) {
  const model::Cluster cluster = arguments.cluster();
  const bridge::PodWithStates pod = bridge::readPodWithStates(arguments.text("POD"));
  const std::vector<model::PhaseRule> rules =
      model::phaseRules({cluster, pod.pod}, pod.containers, arguments.has("--stopped"),
                        arguments.has("--initialized"));
  const auto rule =
      std::ranges::find_if(rules, [](const model::PhaseRule& row) { return row.applies.value(); });
  if (arguments.has("--json")) {
    report::Json json = report::header(cluster);
    json.update({{"phase", model::nameOf(rule->phase)}, {"rule", rule->text}});
    report::print(json);
  } else {
    say(fmt::format("{}\n  because {} ({})\n", model::nameOf(rule->phase), rule->text,
                    cluster.describe()));
  }
  return Exit::fine;
}

const Registration phaseRegistration(
    {"phase", "Print the phase that a pod's container states give, and the rule that decides",
     clusterOptions({{"POD", "", "A Pod with its status, YAML or JSON; - is standard input", false,
                      true},
                     {"--stopped", "", "The kubelet has stopped the pod for good"},
                     {"--initialized", "", "The current sandbox has an app container"},
                     jsonOption()}),
     phase});

}  // namespace
}  // namespace podproof::cli
