#include <doctest/doctest.h>

#include "podproof/pod_json.hpp"
#include "support/fields/time.hpp"

using namespace podproof;

namespace {

constexpr const char* example = R"({
  "apiVersion": "v1", "kind": "Pod",
  "metadata": {"name": "web", "namespace": "shop", "uid": "u", "resourceVersion": "12",
    "deletionTimestamp": "2026-03-01T00:00:30Z", "labels": {"tier": "front"},
    "annotations": {"kubernetes.io/config.source": "file", "kubernetes.io/config.mirror": "1f"}},
  "spec": {"restartPolicy": "OnFailure", "activeDeadlineSeconds": 60,
    "readinessGates": [{"conditionType": "example.com/lb"}],
    "initContainers": [{"name": "proxy", "restartPolicy": "Always", "startupProbe": {"exec": {}}}],
    "containers": [{"name": "app", "image": "busybox", "restartPolicy": "Never",
      "readinessProbe": {"httpGet": {"port": 80}}, "livenessProbe": {"tcpSocket": {"port": 80}},
      "restartPolicyRules": [
        {"action": "Restart", "exitCodes": {"operator": "NotIn", "values": [0, 3]}}]}]},
  "status": {"phase": "Running", "reason": "R", "message": "M", "qosClass": "BestEffort",
    "startTime": "2026-03-01T00:00:00Z", "podIP": "192.0.2.2", "hostIP": "192.0.2.1",
    "conditions": [{"type": "Ready", "status": "Unknown", "lastProbeTime": null,
      "lastTransitionTime": "2026-03-01T00:00:01Z", "reason": "R", "message": "M"}],
    "initContainerStatuses": [{"name": "proxy", "ready": true, "started": true, "lastState": {},
      "state": {"running": {"startedAt": "2026-03-01T00:00:02Z"}}}],
    "containerStatuses": [{"name": "app", "restartCount": 2, "containerID": "cri://1",
      "image": "busybox", "state": {"waiting": {"reason": "CrashLoopBackOff"}},
      "lastState": {"terminated": {"exitCode": 9, "reason": "Error", "containerID": "cri://1",
        "startedAt": null, "finishedAt": "2026-03-01T00:00:09Z"}}}]}})";

std::string errorAfterReplacing(const std::string& from, const std::string& to) {
  std::string text = example;
  try {
    parsePod(text.replace(text.find(from), from.size(), to));
  } catch (const JsonError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

TEST_CASE("a Kubernetes pod is read, and printed without loss") {
  const Pod pod = parsePod(example);
  CHECK(pod.metadata == PodMetadata{"web", "shop", "u", "12",
                                    fields::parseTime("2026-03-01T00:00:30Z"), true, true});
  CHECK(pod.spec.restartPolicy == RestartPolicy::onFailure);
  CHECK(pod.spec.activeDeadlineSeconds == 60);
  CHECK(pod.spec.readinessGates.at(0) == "example.com/lb");
  CHECK(pod.spec.initContainers.at(0).hasStartupProbe);
  CHECK(pod.spec.containers.at(0).restartPolicyRules.at(0) ==
        RestartRule{RestartRule::Operator::notIn, {0, 3}});
  CHECK(pod.status.phase == Phase::running);
  CHECK(pod.status.condition("Ready")->status == ConditionStatus::unknown);
  CHECK(pod.status.container("proxy")->state.isRunning());
  CHECK(pod.status.container("app")->lastState.exitCode == 9);
  CHECK_FALSE(pod.status.container("app")->started.has_value());
  CHECK(parsePod(printPod(pod)) == pod);
  CHECK(parsePodStatus(printPodStatus(pod.status)) == pod.status);
}

TEST_CASE("a manifest gets Kubernetes' defaults") {
  const Pod pod = parsePod(R"({"spec": {"containers": [{"name": "app"}]}})");
  CHECK(pod.spec.restartPolicy == RestartPolicy::always);
  CHECK(printPodStatus(pod.status) == "{}");
}

TEST_CASE("an error names the field") {
  CHECK(errorAfterReplacing("OnFailure", "Often") ==
        "pod.spec.restartPolicy: expected Always, OnFailure or Never, found \"Often\"");
  CHECK(errorAfterReplacing("[0, 3]", "[0, \"3\"]") ==
        "pod.spec.containers[0].restartPolicyRules[0].exitCodes.values[1]: "
        "expected a whole number, found \"3\"");
  CHECK(errorAfterReplacing("\"exitCode\": 9,", "") ==
        "pod.status.containerStatuses[0].lastState.terminated.exitCode: missing");
  CHECK(errorAfterReplacing("\"restartCount\": 2", "\"restartCount\": 4294967296") ==
        "pod.status.containerStatuses[0].restartCount: does not fit in 32 bits");
  CHECK(errorAfterReplacing("proxy", "app") ==
        "pod.spec.containers[0].name: another container has this name");
  CHECK(errorAfterReplacing("\"Pod\"", "\"Job\"") == "pod.kind: expected \"Pod\", found \"Job\"");
  CHECK(errorAfterReplacing("{", "").starts_with("not JSON: "));
}

TEST_CASE("times are RFC 3339, in whole seconds") {
  using fields::parseTime;
  CHECK(parseTime("1970-01-02T00:00:01Z") == Time(std::chrono::seconds(86401)));
  CHECK(fields::printTime(*parseTime("2024-03-01T01:15:07.999+01:30")) == "2024-02-29T23:45:07Z");
  CHECK(fields::printTime(*parseTime("0001-01-01t00:00:00-02:00")) == "0001-01-01T02:00:00Z");
  for (const char* bad : {"", "2026-02-29T00:00:00Z", "2026-01-01T24:00:00Z", "2026-01-01T00:00:00",
                          "2026-01-01T00:00:00.Z", "9999-12-31T23:59:59-01:00"}) {
    CHECK_FALSE(parseTime(bad));
  }
  for (const char* loose : {"2026-01-01 00:00:00Z", "2026-01-01T00:00:00", "2025-12-31T23:59:60Z",
                            "2026-01-01T02:00:00+0200", "2026-01-01T02:00:00.5 +02:00"}) {
    CHECK_FALSE(parseTime(loose));
    CHECK(parseTime(loose, true) == parseTime("2026-01-01T00:00:00Z"));
  }
}
