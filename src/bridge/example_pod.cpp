#include "bridge/example_pod.hpp"

#include <fmt/format.h>

#include "bridge/exits.hpp"
#include "bridge/shape.hpp"
#include "model/names.hpp"

namespace podproof::bridge {
namespace {

std::string exampleRule(const char* action, const std::vector<model::Exit>& exits) {
  if (exits.empty()) return "";
  std::vector<std::int32_t> codes;
  codes.reserve(exits.size());
  for (const model::Exit exit : exits) codes.push_back(endingOf(exit).code);
  return fmt::format("    - {{action: {}, exitCodes: {{operator: In, values: [{}]}}}}\n", action,
                     fmt::join(codes, ", "));
}

std::string exampleContainer(const model::ContainerShape& shape, model::Policy podPolicy) {
  std::string yaml = fmt::format("  - name: {:?}\n    image: example/image\n", shape.name);
  const std::string rules = exampleRule("Restart", shape.restartOn) +
                            exampleRule("RestartAllContainers", shape.restartAllOn);
  if (shape.role == model::Role::sidecar) {
    yaml += "    restartPolicy: Always\n";
  } else if (shape.policy || !rules.empty()) {
    yaml += fmt::format("    restartPolicy: {}\n", model::nameOf(shape.policy.value_or(podPolicy)));
  }
  if (!rules.empty()) yaml += "    restartPolicyRules:\n" + rules;

  const auto addProbe = [&](const char* kind, const std::vector<model::Answer>& answers) {
    if (!answers.empty())
      yaml += fmt::format("    {0}Probe: {{httpGet: {{path: /{0}, port: 8080}}}}\n", kind);
  };
  addProbe("startup", shape.startup);
  addProbe("readiness", shape.readiness);
  addProbe("liveness", shape.liveness);

  if (shape.postStart || shape.preStop) yaml += "    lifecycle:\n";
  if (shape.postStart) yaml += "      postStart: {exec: {command: [/post-start]}}\n";
  if (shape.preStop) yaml += "      preStop: {exec: {command: [/pre-stop]}}\n";

  if (shape.resizePolicy != model::ResizePolicy::NotRequired)
    yaml += "    resizePolicy:\n    - {resourceName: cpu, restartPolicy: RestartContainer}\n";
  if (shape.resizePolicy == model::ResizePolicy::RestartContainer)
    yaml += "    - {resourceName: memory, restartPolicy: RestartContainer}\n";
  return yaml;
}

}  // namespace

std::string examplePod(const model::PodShape& shape) {
  std::string yaml = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: example\n";
  if (shape.finalizer) yaml += "  finalizers: [example.com/hold]\n";
  yaml += fmt::format("spec:\n  restartPolicy: {}\n", model::nameOf(shape.policy));
  if (shape.readinessGate)
    yaml += fmt::format("  readinessGates: [{{conditionType: {}}}]\n", gateType);
  if (shape.placement == model::Placement::gated)
    yaml += fmt::format("  schedulingGates: [{{name: {}}}]\n", gateType);

  std::string init;
  std::string app;
  for (const model::ContainerShape& container : shape.containers) {
    if (container.role != model::Role::ephemeral)
      (container.role == model::Role::app ? app : init) +=
          exampleContainer(container, shape.policy);
  }
  if (!init.empty()) yaml += "  initContainers:\n" + init;
  return yaml + "  containers:\n" + app;
}

}  // namespace podproof::bridge
