#include <doctest/doctest.h>

#include <random>

#include "bridge/exits.hpp"
#include "bridge/reasons.hpp"
#include "bridge/variables.hpp"
#include "engine/ir/evaluate.hpp"
#include "tests/bridge/pods.hpp"
#include "tests/lifecycle/configs.hpp"

using namespace podproof;
using model::Exit;
using model::Reason;

namespace {

kube::ContainerState ended(int code, const std::string& reason) {
  return {kube::StateKind::terminated, code, reason};
}

/// Each distinct API object of some random runs, by its variables.
std::map<std::map<std::string, std::string>, model::Api> apisOf(const model::Model& model) {
  std::map<std::map<std::string, std::string>, model::Api> apis;
  std::mt19937 random(1);
  for (int run = 0; run < 24; ++run) {
    ir::Valuation values = model.system().initial();
    for (int step = 0; step < 120; ++step) {
      ir::Evaluation value(model.system().expressions, values);
      std::vector<double> weights;
      for (std::size_t i = 0; i < model.steps().size(); ++i)
        weights.push_back(value(model.system().actions[i].guard) *
                          (model.steps()[i].fault ? 1 : 30));
      const std::size_t taken =
          std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random);
      values = value.after(model.system().actions[taken]).value_or(values);
      model::Api api = model.stateOf(values).api;
      api.life = model::Life::live;
      apis.emplace(bridge::shownVariables(model.config(), api), api);
    }
  }
  return apis;
}

}  // namespace

TEST_CASE("every field of a status survives the way to a Pod and back") {
  std::size_t compared = 0;
  for (const char* release : {"1.17.2", "1.36"}) {
    for (const model::Config& m : test::richConfigs(release)) {
      for (const auto& [written, api] : apisOf(model::Model(m))) {
        const auto read = bridge::shownVariables(m, bridge::readApi(test::asSeen(m, api.status)));
        const std::string described = bridge::describeApi(m, api);
        for (const auto& variable : written) {
          INFO(release, ": ", described, ": ", variable.first);
          REQUIRE(read.at(variable.first) == variable.second);
        }
        ++compared;
      }
    }
  }
  CHECK(compared > 200);
}

TEST_CASE("a shape survives the way to a Pod and back") {
  const model::Config m = test::configOf(
      "1.36",
      "{restartPolicy: Never, readinessGate: true, containers: [{name: setup, role: init}, {name: "
      "proxy, role: sidecar, startup: [ok, error]}, {name: app, restartPolicy: Never, restartOn: "
      "[retryable], readiness: [ok, error], liveness: [ok, error]}]}",
      "restarts: 1");
  CHECK(bridge::shapeOf(test::asSeen(m, model::Status(3))).describe() == m.pod.describe());
}

TEST_CASE("an exit has its class from its code, its reason and the container's rules") {
  CHECK(bridge::exitOf(ended(0, "OOMKilled")) == Exit::success);
  CHECK(bridge::exitOf(ended(0, "")) == Exit::invented);
  CHECK(bridge::exitOf(ended(137, "OOMKilled")) == Exit::oomKilled);
  CHECK(bridge::exitOf(ended(128, "ContainerCannotRun")) == Exit::startError);
  CHECK(bridge::exitOf(ended(42, "Error")) == Exit::error);
  CHECK(bridge::exitOf(ended(7, "Error"), {{.exitCodes = {7}}}) == Exit::retryable);
  CHECK(bridge::exitOf(ended(7, "Error"), {{.negated = true, .exitCodes = {7}}}) == Exit::error);
  CHECK(bridge::exitsNamedBy({{.exitCodes = {0, 137}}}, false) ==
        std::vector{Exit::success, Exit::lost, Exit::oomKilled, Exit::retryable});
}

TEST_CASE("the first rule that names a code decides") {
  const std::vector<kube::RestartRule> rules{
      {.exitCodes = {7}}, {.restartsAll = true, .negated = true, .exitCodes = {0, 137}}};
  CHECK(bridge::exitOf(ended(7, "Error"), rules) == Exit::retryable);
  CHECK(bridge::exitOf(ended(8, "Error"), rules) == Exit::restartsAll);
  CHECK(bridge::exitsNamedBy(rules, false) == std::vector{Exit::retryable});
  CHECK(bridge::exitsNamedBy(rules, true) ==
        std::vector{Exit::rebooted, Exit::startError, Exit::restartsAll});
  CHECK(bridge::exitsNamedBy({rules[1], rules[0]}, false).empty());
}

TEST_CASE("rules that name every failure leave no plain error") {
  const auto exits = bridge::exitsNamedBy({{.negated = true, .exitCodes = {0}}}, false);
  CHECK(std::ranges::count(exits, Exit::error) == 1);
  CHECK(std::ranges::count(exits, Exit::success) == 0);
}

TEST_CASE("a reason can contradict its exit code") {
  for (const auto& state : {ended(1, "Completed"), ended(0, "Error"), ended(0, "Unknown"),
                            ended(0, "ContainerCannotRun"), ended(1, "ContainerStatusUnknown")})
    CHECK_FALSE(bridge::reasonFitsCode(state));
  for (const auto& state : {ended(0, "OOMKilled"), ended(3, "Error"), ended(2, "")})
    CHECK(bridge::reasonFitsCode(state));
}

TEST_CASE("a pod's reasons") {
  CHECK(bridge::knownReason("Shutdown") == Reason::Terminated);
  CHECK(bridge::knownReason("NodeLost") == Reason::none);
  CHECK(bridge::knownReason("OutOfcpu") == Reason::Rejected);
  CHECK_FALSE(bridge::knownReason("VendorPolicy"));
  CHECK(bridge::readReason("VendorPolicy") == Reason::Rejected);
}
