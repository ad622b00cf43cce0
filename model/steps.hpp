// How an actor declares its atomic steps, and what the actors' files share.
#pragma once

#include <functional>

#include "model/kubelet/kubelet_pods.hpp"
#include "model/state.hpp"

namespace podproof::model {

using ir::require;

namespace actor {
constexpr std::string_view client = "client";
constexpr std::string_view container = "container";
constexpr std::string_view controller = "workload controller";
constexpr std::string_view kubelet = "kubelet";
constexpr std::string_view node = "node";
constexpr std::string_view nodeController = "node controller";
constexpr std::string_view podCollector = "pod GC";
constexpr std::string_view prober = "prober";
constexpr std::string_view runtime = "runtime";
constexpr std::string_view syncLoop = "sync loop";
constexpr std::string_view worker = "pod worker";
constexpr std::string_view writer = "status writer";
}  // namespace actor

struct Label {
  Label(std::string stepName, std::string_view who, std::string does,
        std::string_view inFile = __builtin_FILE(), int atLine = __builtin_LINE())
      : name(std::move(stepName)),
        actor(who),
        text(std::move(does)),
        file(inFile.substr(inFile.rfind("model/"))),
        line(atLine) {}

  /// Traces refer to a step by this name.
  std::string name;
  std::string_view actor;
  /// What the actor does, as the rest of a sentence.
  std::string text;
  /// The Go file and function that the step stands for, as in
  /// "pkg/kubelet/pod_workers.go:UpdatePod". Empty if the step is no Kubernetes code.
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

  void add(bool fair, Label label, Body body, std::optional<Fault> fault = {}) {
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
  std::vector<Step> steps_;
};

/// "name[container]".
std::string named(const Config& m, std::string_view name, std::size_t container);
/// `text` with the container's name for {}.
std::string about(const Config& m, std::string_view text, std::size_t container);

void spendFault(const Config& m, State& s, Fault fault);
void spendRestart(const Config& m, State& s);

/// Calls the status manager, and notes the call.
Status callManager(const Config& m, State& s, const Call& call);
/// The cached status, or else that of the informer's pod.
Status kubeletsStatus(const State& s);

// api_server.cpp
void addApiSteps(const Config& m, Steps& steps);
void deletePod(State& s, const Bool& forced);

// sync_loop.cpp
void addSyncLoopSteps(const Config& m, Steps& steps);
/// Hands the informer's pod to the worker: UpdatePod, or before 1.22 dispatchWork.
void dispatch(const Config& m, State& s);

// worker.cpp
void addWorkerSteps(const Config& m, Steps& steps);
Bool couldHaveRunningContainers(const Config& m, const State& s);
void endRound(State& s);

// plan.cpp
Plan planActions(const Config& m, const State& s, const Status& reported);

// runtime.cpp
void addRuntimeSteps(const Config& m, Steps& steps);
void endProcess(State& s, std::size_t container, const Sym<Exit>& exit);
/// Ends a round of the worker in which nothing is left to do.
void finishActing(State& s);
/// Whether a run can start more instances than there are IDs.
bool idsComeRound(const Config& m);
/// The highest container ID that a new instance gets.
int lastInstance(const Config& m);

// removal.cpp
void addRemovalSteps(const Config& m, Steps& steps, std::size_t container);

// probes.cpp
void addProbeSteps(const Config& m, Steps& steps);
/// The stored results, if they are for the instance in `record`.
ContainerProbes probesFor(const State& s, std::size_t container, const Record& record);
ContainerView viewOf(const Config& m, const State& s, std::size_t container, const Record& record);
/// After the cached status has changed from `before`.
void forgetOldResults(const Status& before, State& s);
/// AddPod.
void beginProbing(const Config& m, State& s);
void endProbing(State& s);
/// Whether that release's prober takes the answer for a success.
bool passes(const Release& release, Answer answer);

// sending.cpp, node.cpp, controllers.cpp
void addSendingSteps(const Config& m, Steps& steps);
/// The write in flight carries a resourceVersion that someone else has outdated. A fair run has
/// this only finitely often: no writer that retries on a conflict gets through otherwise.
Bool isOvertaken(const Config& m, const State& s);
void addNodeSteps(const Config& m, Steps& steps);
void noteLoss(State& s, std::size_t container, const Bool& lost);
/// A loss is over once the container runs again, and every copy of its state says so.
void forgetLosses(State& s);
void addControllerSteps(const Config& m, Steps& steps);
void notifyController(const Config& m, const State& before, State& s);

}  // namespace podproof::model
