// Pods live on a simulated node, against an API server that is a variable and a clock that jumps.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/ir/evaluate.hpp"
#include "jobs/node/admission.hpp"
#include "kube/reader.hpp"
#include "support/error.hpp"

using namespace podproof;
using namespace std::chrono_literals;
using nlohmann::json;

namespace {

/// The second status says that the sandbox is ready.
constexpr const char* startOfAPod =
    "Pending ContainerCreating, Pending ContainerCreating, Running ready";

json podOf(const std::string& policy, const json& annotations = json::object()) {
  return {
      {"kind", "Pod"},
      {"metadata", {{"name", "p"}, {"namespace", "n"}, {"uid", "u"}, {"annotations", annotations}}},
      {"spec", {{"restartPolicy", policy}, {"containers", {{{"name", "app"}, {"image", "a:1"}}}}}},
      {"status", {{"phase", "Pending"}}}};
}

kube::Event eventOf(const json& pod) {
  kube::Event event;
  kube::readEventsFromBytes("pod", pod.dump(), [&](const kube::Event& read) { event = read; });
  return event;
}

node::Admission& usualAdmission() {
  static const node::Options options{.save = [](auto&, auto&) {}};
  static node::Admission admission(options, model::Cluster("1.37.2"));
  return admission;
}

struct Bench {
  explicit Bench(json given, node::Admission& admission = usualAdmission())
      : pod(std::move(given)), resident(admission.admit(eventOf(pod), pod.dump(), faults)) {}

  /// What the pod shows in that time: each phase, with its first container's state and code.
  std::string live(node::Clock::duration time) {
    std::string shown;
    const node::Clock::time_point end = now + time;
    pod["metadata"]["resourceVersion"] = std::to_string(++version);
    resident.see(eventOf(pod));
    for (;;) {
      if (const auto request = resident.nextRequest(now, Time(1'700'000'000s))) {
        shown += (shown.empty() ? "" : ", ") + apply(*request);
      } else if (const auto next = resident.nextEvent(); next && *next <= end) {
        now = *next;
      } else {
        now = end;
        return shown;
      }
    }
  }

  std::string apply(const client::HttpRequest& request) {
    const json body = json::parse(request.body);
    CHECK(request.body.find(R"("uid":"u")") != std::string::npos);
    resident.requestDone(++version);
    if (request.method == "DELETE") return "deleted";
    pod["status"].merge_patch(body["status"]);
    const kube::Event event = eventOf(pod);
    std::string text(nameOf(event.phase));
    if (event.containerStatuses.empty()) return text + " " + event.reason;
    const kube::ContainerState& state = event.containerStatuses[0].state;
    if (state.kind == kube::StateKind::terminated)
      return fmt::format("{} {}", text, state.exitCode);
    return text + " " +
           (state.reason.empty() ? event.isTrue("Ready") ? "ready" : "unready" : state.reason);
  }

  void markDeleted() {
    pod["metadata"].update(
        {{"deletionTimestamp", "2026-01-01T00:00:00Z"}, {"deletionGracePeriodSeconds", 30}});
  }

  json pod;
  int faults = 1;
  std::uint64_t version = 0;
  node::Clock::time_point now = node::Clock::now();
  node::Resident resident;
};

}  // namespace

TEST_CASE("a job runs for its time, and ends with its code") {
  Bench job(podOf("Never", {{"podproof/exit-code", "7"}, {"podproof/run-time", "1m"}}));
  CHECK(job.live(59s) == startOfAPod);
  CHECK(job.live(2s).ends_with("Failed 7"));
  CHECK(Bench(podOf("Never")).live(2s).ends_with("Succeeded 0"));
}

TEST_CASE("a server runs until it is deleted, and is then removed") {
  Bench server(podOf("Always", {{"podproof/stop-code", "143"}}));
  CHECK(server.live(1h) == startOfAPod);
  server.markDeleted();
  CHECK(server.live(0s).ends_with("Failed 143, deleted"));

  const node::Life& life = server.resident.life();
  CHECK(ir::run(life.machine().model().system(), life.path()).back() == life.state());
}

TEST_CASE("a container that crashes backs off, and each run has its own code") {
  Bench crashing(podOf("OnFailure", {{"podproof/exit-code.app", "3,4,0"}}));
  const std::string first = crashing.live(5s);
  CHECK(first.find("Running 3") < first.find("Running 4"));
  CHECK(first.ends_with("Running CrashLoopBackOff"));
  CHECK(crashing.live(10s).ends_with("Succeeded 0"));
  const json entry = crashing.pod["status"]["containerStatuses"][0];
  CHECK(entry["restartCount"] == 2);
  CHECK(entry["lastState"]["terminated"]["exitCode"] == 4);
}

TEST_CASE("what others do to a pod reaches the model") {
  json pod = podOf("Always");
  pod["spec"]["readinessGates"] = {{{"conditionType", "a/b"}}};
  Bench server(pod);
  CHECK(server.live(1s).ends_with("Running unready"));
  const json gate{{"type", "a/b"}, {"status", "True"}};
  server.pod["status"]["conditions"].push_back(gate);
  CHECK(server.live(1s) == "Running ready");

  server.pod["status"]["conditions"] = {gate, {{"type", "Ready"}, {"status", "False"}}};
  CHECK(server.live(1s) == "Running ready");

  server.pod["status"]["conditions"].push_back(gate);
  server.pod["spec"]["containers"][0]["image"] = "a:2";
  CHECK(server.live(1s).ends_with("Running ready"));
  CHECK(server.pod["status"]["containerStatuses"][0]["image"] == "a:2");
}

TEST_CASE("a pod that an earlier node has started goes on as it is") {
  Bench first(podOf("Always"));
  first.live(1s);
  Bench second(first.pod);
  CHECK(second.live(1h).empty());
  second.markDeleted();
  CHECK(second.live(0s).ends_with("Succeeded 0, deleted"));

  Bench third(second.pod);
  CHECK(third.live(0s) == "deleted");
}

TEST_CASE("with faults, pods take different paths, and the same ones for a seed") {
  const node::Options options{.faults = {model::Fault::eviction, model::Fault::rejection}};
  const auto lives = [&] {
    node::Admission admission(options, model::Cluster("1.37.2"));
    std::vector<std::string> shown(8);
    for (std::string& each : shown) each = Bench(podOf("Never"), admission).live(1h);
    return shown;
  };
  const std::vector<std::string> shown = lives();
  CHECK(std::set(shown.begin(), shown.end()).size() >= 4);
  CHECK(std::ranges::count_if(shown, [](auto& life) { return life.starts_with("Failed OutOf"); }) >=
        2);
  CHECK(lives() == shown);
}

TEST_CASE("what a pod shows does not depend on when the watch brings the node's own deletion") {
  const node::Options options{.faults = {model::Fault::gracefulDelete}};
  const auto generationsShown = [&](bool watchIsLate) {
    node::Admission admission(options, model::Cluster("1.37.2"));
    json pod = podOf("Never");
    pod["metadata"].update({{"generation", 1}, {"finalizers", {"a/b"}}});
    std::vector<int> shown;
    for (int i = 0; i < 8; ++i) {
      Bench bench(pod, admission);
      while (const auto request = bench.resident.nextRequest(bench.now, Time(1'700'000'000s))) {
        if (bench.apply(*request) == "deleted" && !watchIsLate) {
          bench.markDeleted();
          bench.pod["metadata"]["generation"] = 2;
        }
        bench.resident.see(eventOf(bench.pod));
        shown.push_back(bench.pod["status"].value("observedGeneration", 0));
      }
    }
    return shown;
  };
  const std::vector<int> shown = generationsShown(false);
  CHECK(std::ranges::count(shown, 2) > 0);
  CHECK(generationsShown(true) == shown);
}

TEST_CASE("a run ends with the pod's removal, unless a finalizer holds the pod") {
  const node::Options options{.faults = {model::Fault::forceDelete}};
  const auto goesOn = [&](const json& finalizers) {
    node::Admission admission(options, model::Cluster("1.37.2"));
    std::vector<json> pods(8, podOf("Never"));
    return std::ranges::any_of(pods, [&](json pod) {
      pod["metadata"]["finalizers"] = finalizers;
      return Bench(pod, admission).live(1h).find("deleted, ") != std::string::npos;
    });
  };
  CHECK(goesOn({"a/b"}));
  CHECK_FALSE(goesOn(json::array()));
}

TEST_CASE("only a pod that has a deadline passes one") {
  const node::Options options{.faults = {model::Fault::deadline}};
  node::Admission admission(options, model::Cluster("1.37.2"));
  const auto passesIt = [&](const json& pod) {
    Bench bench(pod, admission);
    bench.live(1h);
    return bench.pod["status"].value("reason", "") == "DeadlineExceeded";
  };
  std::vector<json> pods(4, podOf("Always"));
  CHECK(std::ranges::none_of(pods, passesIt));
  for (json& pod : pods) pod["spec"]["activeDeadlineSeconds"] = 2'000'000'000;
  CHECK(std::ranges::any_of(pods, passesIt));
}

TEST_CASE("a mistake in an annotation is named") {
  for (const json& annotations : {json{{"podproof/exit-code", "256"}},
                                  {{"podproof/exit-code", ""}},
                                  {{"podproof/run-time", "soon"}},
                                  {{"podproof/run-time", "nan"}},
                                  {{"podproof/runtime", "1s"}},
                                  {{"podproof/run-time.other", "1s"}}}) {
    CHECK_THROWS_WITH_AS(Bench(podOf("Never", annotations)),
                         doctest::Contains(annotations.begin().key().c_str()), InputError);
  }
}
