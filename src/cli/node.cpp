#include <fmt/core.h>

#include <climits>
#include <filesystem>

#include "cli/limits.hpp"
#include "formats/scenario.hpp"
#include "jobs/check/replay.hpp"
#include "jobs/node/node.hpp"
#include "model/names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

/// The Job controller looks at a pod a second after it has changed.
constexpr double usualPause = 1.5;

std::string nodeNameFrom(const Arguments& arguments) {
  std::string name = arguments.text("--name", "podproof");
  const auto isPlain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  if (name.empty() || name.size() > 63 || !isPlain(name.front()) || !isPlain(name.back()) ||
      !std::ranges::all_of(name, [&](char c) { return isPlain(c) || c == '-' || c == '.'; })) {
    throw InputError("--name: '" + printable(name) +
                     "' is no node's name: up to 63 of a-z and 0-9, with - and . between them");
  }
  return name;
}

std::set<model::Fault> nodeFaultsFrom(const Arguments& arguments) {
  const std::vector<std::string> names = arguments.list("--faults");
  model::Bounds bounds;
  within("--faults", [&] { scenario::setFaults(bounds, names); });
  std::set<model::Fault> faults;
  for (const auto& [fault, budget] : bounds.faults) {
    if (node::canCause(fault)) {
      faults.insert(fault);
    } else if (std::ranges::count(names, "all") == 0) {
      throw InputError(fmt::format("--faults: only a pod's clients can cause {}", nameOf(fault)));
    }
  }
  return faults;
}

check::Trace traceToPlay(const Arguments& arguments) {
  if (arguments.has("--faults")) throw InputError("--trace and --faults cannot be used together");
  const check::StoredTrace stored = check::readItf(arguments.text("--trace"));
  const check::Replay replayed = arguments.has("--kubelet")
                                     ? check::replay(stored, arguments.cluster())
                                     : check::replay(stored);
  if (!replayed.divergence.empty()) throw InputError(printable(replayed.divergence));
  return replayed.trace;
}

model::Cluster clusterAt(const Arguments& arguments, const std::string& server) {
  if (arguments.has("--kubelet")) return arguments.cluster();
  return within("the API server's release, which --kubelet can replace",
                [&] { return arguments.with("--kubelet", {server}).cluster(); });
}

Exit nodeCommand(const Arguments& arguments) {
  node::Options options{.name = nodeNameFrom(arguments), .faults = nodeFaultsFrom(arguments)};
  options.log = [](const std::string& line) {
    fmt::print(stderr, "podproof: {}\n", printable(line));
  };
  options.access = {.kubeconfig = arguments.text("--kubeconfig"),
                    .context = arguments.text("--context"),
                    .log = options.log,
                    .requestsPerSecond = arguments.number("--rate", 0.1, 1e6).value_or(0)};
  options.binding = within("--bind", [&] {
    return model::valueNamed<node::Binding>("choice", arguments.text("--bind", "asking"));
  });
  options.faultsOfAPod = arguments.integer("--max-faults", 0, 100).value_or(1);
  options.seed = arguments.integer("--seed", 0, INT_MAX).value_or(1);
  options.pause =
      std::chrono::duration<double>(arguments.number("--pause", 0, 3600).value_or(usualPause));
  if (arguments.has("--kubelet")) arguments.cluster();
  if (arguments.has("--trace")) options.trace = traceToPlay(arguments);
  options.cluster = [&](const std::string& server) {
    return options.trace ? options.trace->model->config().cluster : clusterAt(arguments, server);
  };
  options.joined = [&](const model::Cluster& cluster) {
    say(fmt::format("node {} is ready, as {}\n", options.name, cluster.describe()));
  };
  if (arguments.has("--out")) {
    const std::filesystem::path folder = arguments.text("--out");
    makeFolder(folder);
    options.save = [folder](const PodMetadata& pod, const check::Trace& run) {
      const std::string name =
          join({pod.namespaceName, safeFileName(pod.name), pod.uid.substr(0, 8)}, ".");
      writeFile(folder / (safeFileName(name) + ".itf.json"), check::toItf(run));
    };
  }
  const node::Summary summary = node::run(options, limitsFrom(arguments));
  say(fmt::format("{}, {}, {} refused\n", counted(summary.pods, "pod"),
                  counted(summary.requests, "request"), summary.refused));
  return summary.refused > 0 ? Exit::violated : Exit::fine;
}

const Registration nodeRegistration(
    {"node", "Join an API server as a node whose pods run in the model, with no containers",
     clusterOptions(
         {{"--kubeconfig", "FILE", "Default: KUBECONFIG, ~/.kube/config or the service account"},
          {"--context", "NAME", "Of the kubeconfig (default: the current one)"},
          {"--name", "N", "The node's name (default: podproof)"},
          {"--bind", "asking|all|none", "Which pods without a node to take (default: asking)"},
          {"--faults", "F,..", "Take rare paths, with these faults or all; see `list faults`",
           true},
          {"--max-faults", "N", "How many faults one pod gets (default: 1)"},
          {"--seed", "N", "Which rare paths (default: 1)"},
          {"--trace", "FILE", "Have each pod of the same kinds of containers play this trace"},
          {"--pause", "S", "How long each status of a rare path or a trace stays (default: 1.5)"},
          {"--out", "DIR", "Save each pod's run there as a trace"},
          {"--rate", "N", "Make at most this many requests a second"},
          {"--time", "S", "Stop after this many seconds (default: at SIGINT or SIGTERM)"}}),
     nodeCommand});

}  // namespace
}  // namespace podproof::cli
