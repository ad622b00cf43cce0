// A node with no containers, whose pods' statuses come from the model.
#pragma once

#include "podproof/kube_client.hpp"
#include "results/check.hpp"

namespace podproof::node {

/// Which pods that have no node it binds to itself.
PODPROOF_ENUM(Binding, asking, all, none)

struct Options {
  KubeOptions access;
  std::string name;
  /// From the API server's release.
  std::function<model::Cluster(const std::string&)> cluster;
  Binding binding = Binding::asking;

  std::set<model::Fault> faults;
  int faultsOfAPod = 1;
  std::uint64_t seed = 1;
  /// Every pod with its policy and kinds of containers plays it.
  std::optional<check::Trace> trace;
  /// How long each status on a rare path stays, so that a controller sees it.
  std::chrono::duration<double> pause{};

  /// Gets each pod's run, when the pod is gone or the node ends.
  std::function<void(const PodMetadata&, const check::Trace&)> save;
  /// A line for the user. Called from any thread.
  std::function<void(const std::string&)> log;
  std::function<void(const model::Cluster&)> joined;
};

struct Summary {
  std::size_t pods = 0;
  std::size_t requests = 0;
  /// Of those, the ones that the API server did not accept.
  std::size_t refused = 0;
};

/// Those that change the pod's spec or identity, which only its clients may do.
bool canCause(model::Fault fault);

/// Until the limits' time or an interrupt. Throws InputError if it cannot join.
Summary run(const Options& options, const ir::Limits& limits);

}  // namespace podproof::node
