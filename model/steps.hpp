// How an actor declares its atomic steps.
#pragma once

#include <functional>

#include "model/releases/former_names.hpp"
#include "model/state.hpp"

namespace podproof::model {

using ir::require;

namespace actor {
constexpr std::string_view apiServer = "API server";
constexpr std::string_view client = "client";
constexpr std::string_view container = "container";
constexpr std::string_view controller = "workload controller";
constexpr std::string_view kubelet = "kubelet";
constexpr std::string_view node = "node";
constexpr std::string_view nodeController = "node controller";
constexpr std::string_view podCollector = "pod GC";
constexpr std::string_view prober = "prober";
constexpr std::string_view runtime = "runtime";
constexpr std::string_view scheduler = "scheduler";
constexpr std::string_view syncLoop = "sync loop";
constexpr std::string_view worker = "pod worker";
constexpr std::string_view writer = "status writer";
}  // namespace actor

/// In place of a Go function, for a step that is no Kubernetes code: a process exits, say.
constexpr const char* notKubernetes = "";

struct Label {
  /// `goFunction` has no default, so that no step is declared without an answer. Give its name in
  /// the newest release that has it; releases/former_names.cpp knows the older ones.
  Label(std::string stepName, std::string_view who, std::string does, const char* goFunction,
        std::string_view inFile = __builtin_FILE(), int atLine = __builtin_LINE())
      : name(std::move(stepName)),
        actor(who),
        text(std::move(does)),
        upstream(goFunction),
        file(inFile.substr(inFile.rfind("model/"))),
        line(atLine) {}

  /// Traces refer to a step by this name.
  std::string name;
  std::string_view actor;
  /// What the actor does, as the rest of a sentence.
  std::string text;
  /// The Go file and function that the step stands for in the release that is modelled, as in
  /// "pkg/kubelet/pod_workers.go:UpdatePod". Empty if the step is no code of that release.
  std::string_view upstream;
  std::string_view file;
  int line;
};

struct Step : Label {
  /// States its conditions with `require`, and assigns to the state.
  std::function<void(State&)> body;
  /// It happens in the end if it stays possible.
  bool fair = false;
  std::optional<Fault> fault;
};

class Steps {
 public:
  using Body = std::function<void(State&)>;

  explicit Steps(const Cluster& cluster) : cluster_(cluster) {}

  void add(bool fair, Label label, Body body, std::optional<Fault> fault = {}) {
    label.upstream = goFunctionIn(cluster_, label.upstream);
    steps_.push_back({std::move(label), std::move(body), fair, fault});
  }
  /// A step that must happen in the end.
  void must(Label label, Body body) { add(true, std::move(label), std::move(body)); }
  /// A step that may never happen.
  void may(Label label, Body body) { add(false, std::move(label), std::move(body)); }
  /// A step that spends from a fault's budget.
  void fault(Fault fault, Label label, Body body) {
    add(false, std::move(label), std::move(body), fault);
  }

  std::vector<Step> take() { return std::move(steps_); }

 private:
  const Cluster& cluster_;
  std::vector<Step> steps_;
};

/// "name[container]".
std::string named(const Config& m, std::string_view name, std::size_t container);
/// `text` with the container's name for {}.
std::string about(const Config& m, std::string_view text, std::size_t container);

void spendFault(const Config& m, State& s, Fault fault);
void spendRestart(const Config& m, State& s);

}  // namespace podproof::model
