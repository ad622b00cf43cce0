#include "cli/filing.hpp"

#include "bridge/example_pod.hpp"
#include "jobs/check/diagnosis.hpp"
#include "jobs/check/variants.hpp"
#include "report/markdown.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

std::vector<std::string> commandFor(const check::Result& result, const Arguments& arguments) {
  const check::Trace& trace = *result.trace;
  const model::Cluster& cluster = trace.model->config().cluster;
  std::vector<std::string> words{"podproof", "check"};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  for (const std::string& path : arguments.all("MANIFEST")) words.push_back(path);
  for (const std::string& scenario : arguments.all("--scenario")) add("--scenario", scenario);
  if (words.size() == 2) add("--scenario", trace.scenario);
  add("--kubelet", cluster.kubelet().name());
  if (cluster.controlPlane().name() != cluster.kubelet().name())
    add("--control-plane", cluster.controlPlane().name());
  add("--feature-gates", join(cluster.gates(), ","));
  add("--set", join(cluster.settings(), ","));
  add("--rules", arguments.text("--rules"));
  add("--property", std::string(trace.property->name));
  const std::vector<std::string> faults = check::namesOf(check::faultsOf(*trace.model, trace.path));
  add("--faults", faults.empty() ? "none" : join(faults, ","));
  const auto number = [](model::Budget budget) {
    return budget ? std::to_string(*budget) : "unlimited";
  };
  add("--restarts", number(result.bounds.restarts));
  add("--max-faults", number(result.bounds.mostFaults()));
  return words;
}

}  // namespace

std::string filingOf(const check::Result& result, const Arguments& arguments,
                     const ir::Limits& limits) {
  return report::filingMarkdown({result, bridge::examplePod(result.trace->model->config().pod),
                                 commandFor(result, arguments),
                                 check::verdictsByRelease(*result.trace, limits)});
}

}  // namespace podproof::cli
