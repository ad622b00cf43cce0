// The Go function that each step names. To look them up in a checkout of Kubernetes:
//
//   PODPROOF_K8S_DIR=path/to/kubernetes PODPROOF_K8S_RELEASE=1.34.3 model_tests
#include <doctest/doctest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <set>

#include "model/model.hpp"

using namespace podproof::model;

namespace {

/// Between them they have every step.
std::vector<PodShape> pods() {
  ContainerShape probed{"app"};
  probed.readiness = probed.liveness = probed.startup = {Answer::ok, Answer::error};
  probed.restartOn = {Exit::retryable};
  probed.restartAllOn = {Exit::restartsAll};
  probed.postStart = probed.preStop = true;
  return {
      {.policy = Policy::Never,
       .containers = {probed, {"debug", Role::ephemeral}},
       .readinessGate = true,
       .owner = Owner::DaemonSet,
       .placement = Placement::gated},
      {.containers = {{"app"}}, .isStatic = true, .owner = Owner::ReplicaSet},
  };
}

/// The steps' bodies are left behind, since they refer to their model.
std::vector<Label> labelsOf(const Cluster& cluster) {
  std::vector<Label> labels;
  for (const PodShape& pod : pods()) {
    Config config{cluster, pod};
    for (const FaultInfo& fault : faultTable()) config.bounds.faults[fault.id] = 1;
    const Model model(config);
    labels.insert(labels.end(), model.steps().begin(), model.steps().end());
  }
  return labels;
}

std::string upstreamOf(const std::vector<Label>& labels, const std::string& step) {
  const auto found = std::ranges::find(labels, step, &Label::name);
  REQUIRE_MESSAGE(found != labels.end(), step);
  return std::string(found->upstream);
}

bool isWellFormed(std::string_view reference) {
  const std::size_t end = reference.find(".go:");
  if (end == std::string_view::npos) return false;
  const auto madeOf = [](std::string_view text, std::string_view others) {
    return !text.empty() && std::ranges::all_of(text, [&](unsigned char c) {
      return std::isalnum(c) != 0 || others.find(static_cast<char>(c)) != std::string_view::npos;
    });
  };
  return (reference.starts_with("pkg/") || reference.starts_with("staging/")) &&
         madeOf(reference.substr(0, end), "/._") && madeOf(reference.substr(end + 4), "");
}

bool isKubernetesCode(const Label& step) {
  // The kubelet notices these two, though they happen to the node.
  if (step.name == "node.shut-down" || step.name == "node.pass-deadline") return true;
  return step.actor != actor::container && step.actor != actor::runtime &&
         step.actor != actor::node;
}

/// "func Name(" or "func (r *Receiver) Name(".
bool declares(std::string_view line, const std::string& function) {
  if (!line.starts_with("func ")) return false;
  line.remove_prefix(line.starts_with("func (") ? line.find(") ") + 2 : line.find(' ') + 1);
  return line.starts_with(function + "(");
}

}  // namespace

TEST_CASE("a step names a Go function exactly if it is Kubernetes code") {
  for (const std::string release : {"1.5", "1.17.2", "1.25.3", "1.36", "reference"}) {
    // Features that the model has in every release, and the oldest did not.
    std::set<std::string> tooNew;
    if (release == "1.5")
      tooNew = {"kubelet.preempt", "probe.startup-announce[app]", "controller.recheck"};
    for (const Label& step : labelsOf(Cluster(release))) {
      INFO(release, " ", step.name, ": '", std::string(step.upstream), "'");
      if (step.upstream.empty()) {
        CHECK((!isKubernetesCode(step) || tooNew.contains(step.name)));
      } else {
        CHECK(isKubernetesCode(step));
        CHECK(isWellFormed(step.upstream));
      }
    }
  }
}

TEST_CASE("a Go function has the name that it had in the release of its own binary") {
  const std::vector<Label> skewed = labelsOf(Cluster("1.16", "1.17"));
  CHECK(upstreamOf(skewed, "worker.take") == "pkg/kubelet/pod_workers.go:managePodLoop");
  CHECK(upstreamOf(skewed, "loop.dispatch") == "pkg/kubelet/kubelet.go:dispatchWork");
  CHECK(upstreamOf(skewed, "node-controller.mark-unready") ==
        "pkg/controller/util/node/controller_utils.go:MarkPodsNotReady");

  const char* syncPod = "pkg/kubelet/kubelet.go:SyncPod";
  CHECK(goFunctionIn(Cluster("1.26.15"), syncPod).ends_with(":syncPod"));
  CHECK(goFunctionIn(Cluster("1.27"), syncPod).ends_with(":SyncPod"));
  CHECK(goFunctionIn(Cluster(), syncPod).ends_with(":SyncPod"));
}

TEST_CASE("of several former names, a release has the one that was current then") {
  const char* newest = "pkg/api/v1/pod/util.go:IsPodAvailable";
  CHECK(goFunctionIn(Cluster("1.5"), newest).starts_with("pkg/api/resource_helpers.go"));
  CHECK(goFunctionIn(Cluster("1.6"), newest).starts_with("pkg/api/v1/resource_helpers.go"));
  CHECK(goFunctionIn(Cluster("1.7"), newest).starts_with("pkg/api/v1/pod/util.go"));
}

TEST_CASE("every Go function that a step names is in a checkout of that release" *
          doctest::skip(std::getenv("PODPROOF_K8S_DIR") == nullptr)) {
  const char* checkout = std::getenv("PODPROOF_K8S_DIR");
  const char* release = std::getenv("PODPROOF_K8S_RELEASE");
  if (checkout == nullptr || release == nullptr) {
    FAIL("set both PODPROOF_K8S_DIR and PODPROOF_K8S_RELEASE");
    return;
  }

  std::set<std::string> references;
  for (const Label& step : labelsOf(Cluster(release))) {
    if (!step.upstream.empty()) references.emplace(step.upstream);
  }
  REQUIRE(!references.empty());
  for (const std::string& reference : references) {
    const std::size_t colon = reference.find(':');
    std::ifstream file(std::string(checkout) + "/" + reference.substr(0, colon));
    bool found = false;
    for (std::string line; !found && std::getline(file, line);)
      found = declares(line, reference.substr(colon + 1));
    CHECK_MESSAGE(found, reference, std::string(file.is_open() ? "" : " (no such file)"));
  }
}
