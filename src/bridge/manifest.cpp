#include "bridge/manifest.hpp"

#include <algorithm>
#include <set>

#include "bridge/cautions.hpp"
#include "bridge/container_status.hpp"
#include "bridge/exits.hpp"
#include "bridge/shape.hpp"
#include "bridge/templates.hpp"
#include "model/names.hpp"

namespace podproof::bridge {
namespace {

using kube::Value;
using model::Answer;
using model::Cluster;
using model::ContainerShape;
using model::mostContainers;
using model::Owner;
using model::PodShape;
using model::Policy;
using model::Role;
using model::Switch;
using Keys = std::vector<std::string>;

kube::RestartPolicy readPolicy(const Value& value) {
  return value.as([](const std::string& name) {
    return static_cast<kube::RestartPolicy>(model::valueNamed<Policy>("restart policy", name));
  });
}

int readCode(const Value& value) { return value.integer(INT32_MIN, INT32_MAX).value_or(0); }

void noteIgnored(const Value& map, const std::string& path, const Keys& read,
                 std::set<std::string>& ignored) {
  for (const std::string& key : map.keys()) {
    if (std::ranges::count(read, key) == 0) ignored.insert(path + key);
  }
}

kube::RestartRule readRule(const Value& rule) {
  const Value codes = rule["exitCodes"].required();
  kube::RestartRule read;
  read.restartsAll = rule["action"].as([](const std::string& name) {
    if (name != "Restart" && name != "RestartAllContainers")
      throwUnknown("action", name, {"Restart", "RestartAllContainers"});
    return name != "Restart";
  });
  for (const Value& value : codes["values"].items())
    read.exitCodes.push_back(readCode(value.required()));
  read.negated = codes["operator"].as([](const std::string& name) {
    if (name != "In" && name != "NotIn") throwUnknown("operator", name, {"In", "NotIn"});
    return name == "NotIn";
  });
  return read;
}

kube::Container readContainer(const Value& value, bool isInit, const std::string& usualName) {
  kube::Container container{value["name"].text(usualName)};
  if (container.name.empty()) value["name"].fail("missing");
  if (value["restartPolicy"].present())
    container.restartPolicy = readPolicy(value["restartPolicy"]);
  for (const Value& rule : value["restartPolicyRules"].items())
    container.restartRules.push_back(readRule(rule));
  if (value["lifecycle"]["postStart"].present()) container.postStart.emplace();
  if (value["lifecycle"]["preStop"].present()) container.preStop.emplace();
  for (const Value& policy : value["resizePolicy"].items())
    container.resizePolicy.push_back(
        {policy["resourceName"].text(), policy["restartPolicy"].text()});
  const auto probe = [&](const std::string& key) -> std::optional<kube::Probe> {
    if (!value[key].present()) return {};
    if (roleOf(container, isInit) == Role::init)
      value[key].fail("is not allowed on an init container, unless its restartPolicy is Always");
    return kube::Probe();
  };
  container.startupProbe = probe("startupProbe");
  container.readinessProbe = probe("readinessProbe");
  container.livenessProbe = probe("livenessProbe");
  return container;
}

/// In the order of the shape.
std::vector<Value> containersIn(const Value& spec) {
  std::vector<Value> all = spec["initContainers"].items();
  for (const char* list : {"containers", "ephemeralContainers"}) {
    for (const Value& container : spec[list].items()) all.push_back(container);
  }
  return all;
}

/// A pod that people wrote, so each mistake is refused at its line.
kube::Event readPod(const PodTemplate& found) {
  const Value& spec = found.spec;
  kube::Event pod;
  if (spec["restartPolicy"].present()) pod.restartPolicy = readPolicy(spec["restartPolicy"]);
  if (spec["containers"].items().empty()) spec["containers"].fail("needs at least one container");
  const std::size_t inits = spec["initContainers"].items().size();
  const std::size_t apps = spec["containers"].items().size();
  std::set<std::string> names;
  for (const Value& item : containersIn(spec)) {
    const bool isInit = names.size() < inits;
    std::vector<kube::Container>& list = isInit                         ? pod.initContainers
                                         : pod.containers.size() < apps ? pod.containers
                                                                        : pod.ephemeralContainers;
    // Some controllers name a container themselves.
    const std::string usualName =
        found.builtInKind.empty() ? "container-" + std::to_string(names.size()) : "";
    list.push_back(readContainer(item.required(), isInit, usualName));
    if (!names.insert(list.back().name).second)
      item["name"].fail("is the name of an earlier container");
    if (names.size() > mostContainers)
      item.fail("is more than the " + std::to_string(mostContainers) +
                " containers that a pod may have here");
  }
  pod.readinessGates.resize(spec["readinessGates"].items().size());
  pod.schedulingGates.resize(spec["schedulingGates"].items().size());
  pod.finalizers.resize(found.metadata["finalizers"].items().size());
  pod.mirror = found.metadata["annotations"]["kubernetes.io/config.mirror"].present();
  return pod;
}

/// For releases that judge it differently. Elsewhere it is like one of the other two answers.
void addRedirects(const Value& spec, PodShape& pod) {
  auto shape = pod.containers.begin();
  for (const Value& container : containersIn(spec)) {
    for (const auto& [key, answers] : {std::pair{"startupProbe", &shape->startup},
                                       {"readinessProbe", &shape->readiness},
                                       {"livenessProbe", &shape->liveness}}) {
      if (container[key]["httpGet"].present()) answers->push_back(Answer::redirectToOtherHost);
    }
    ++shape;
  }
}

void checkPolicy(const std::string& kind, const Value& given, Policy policy) {
  const bool batch = kind == "Job" || kind == "CronJob";
  if (batch && policy == Policy::Always) given.fail("must be Never or OnFailure in a " + kind);
  if (!batch && !kind.empty() && kind != "Pod" && policy != Policy::Always)
    given.fail("must be Always in a " + kind);
}

Workload readWorkload(const PodTemplate& found, const Cluster& cluster) {
  const std::string& kind = found.builtInKind;
  const Value& spec = found.spec;
  Workload workload{found.name, shapeOf(readPod(found))};
  const bool counted = kind == "Deployment" || kind == "ReplicaSet" || kind == "DaemonSet";
  std::set<std::string> ignored;
  for (const auto& [map, key, path] : found.way) {
    if (path.ends_with("spec."))
      noteIgnored(map, path, {key, counted ? "minReadySeconds" : key, "podFailurePolicy"}, ignored);
  }
  const std::string path = found.specPath();
  if (cluster.kubelet().has(Switch::localRedirectsOnly) !=
      cluster.controlPlane().has(Switch::localRedirectsOnly))
    addRedirects(spec, workload.pod);
  checkPolicy(kind, spec["restartPolicy"], workload.pod.policy);
  workload.hasDeadline = spec["activeDeadlineSeconds"].present();
  for (const Value& container : containersIn(spec)) {
    if (container["resizePolicy"].present()) workload.features.insert(model::Fault::resize);
  }
  // The Job controller tracks its pods with a finalizer.
  workload.pod.finalizer |= found.jobSpec().present();
  workload.cutHooks = cutHooksIn(spec);
  if (!workload.cutHooks.empty()) workload.features.insert(model::Fault::graceExpiry);
  workload.fateOfLostExit = fateOfLostExit(found.jobSpec(), workload.pod);
  if (counted && found.way[1].map["minReadySeconds"].integer(0, INT32_MAX).value_or(0) > 0) {
    workload.pod.owner = kind == "DaemonSet" ? Owner::DaemonSet : Owner::ReplicaSet;
  }

  noteIgnored(spec, path,
              {"restartPolicy", "containers", "initContainers", "ephemeralContainers",
               "readinessGates", "schedulingGates", "activeDeadlineSeconds"},
              ignored);
  for (const std::string list : {"initContainers", "containers"}) {
    const std::string prefix = join({path, list, "[]."}, "");
    for (const Value& container : spec[list].items()) {
      const Keys probes{"startupProbe", "readinessProbe", "livenessProbe"};
      noteIgnored(container, prefix,
                  {"name", "restartPolicy", "restartPolicyRules", "lifecycle", "resizePolicy",
                   probes[0], probes[1], probes[2]},
                  ignored);
      noteIgnored(container["lifecycle"], prefix + "lifecycle.", {"postStart", "preStop"}, ignored);
      for (const std::string& probe : probes) {
        noteIgnored(container[probe], prefix + probe + ".",
                    {"httpGet", "tcpSocket", "exec", "grpc"}, ignored);
      }
    }
  }
  workload.ignored.assign(ignored.begin(), ignored.end());
  return workload;
}

void noteUnsupported(const Workload& workload, const Cluster& cluster, Manifest& manifest) {
  for (const ContainerShape& shape : workload.pod.containers) {
    const std::string start = workload.name + ": " + cluster.describe() +
                              " ignores the restartPolicy of '" + shape.name + "'";
    if (shape.role == Role::sidecar && !cluster.has(Switch::sidecars)) {
      manifest.notes.push_back(start + ", so it is a plain init container");
    } else if (shape.policy && !cluster.has(Switch::containerRestartRules)) {
      manifest.notes.push_back(start);
    } else if (!shape.restartAllOn.empty() && !cluster.has(Switch::restartAll)) {
      manifest.notes.push_back(workload.name + ": " + cluster.describe() +
                               " ignores the RestartAllContainers rule of '" + shape.name + "'");
    }
  }
}

kube::ContainerState readState(const Value& value) {
  using enum kube::StateKind;
  if (const Value ended = value["terminated"]; ended.present()) {
    // The phase depends on no other reason.
    const bool reset = ended["reason"].text() == endingOf(model::Exit::reset).reason;
    return {terminated, readCode(ended["exitCode"]), reset ? ended["reason"].text() : ""};
  }
  return {value["running"].present() ? running : value["waiting"].present() ? waiting : none};
}

/// With the exit code at hand, a rule that matches it is the policy Always.
void applyRestartRules(const Value& container, const kube::ContainerStatus& status,
                       ContainerShape& shape) {
  const kube::ContainerState& ended =
      status.state.kind == kube::StateKind::terminated ? status.state : status.lastState;
  if (ended.kind != kube::StateKind::terminated || !shape.policy) return;
  for (const Value& rule : container["restartPolicyRules"].items()) {
    if (readRule(rule).matches(ended.exitCode)) shape.policy = Policy::Always;
  }
}

}  // namespace

void Manifest::add(const std::vector<Value>& documents, const Cluster& cluster, bool isInFolder) {
  const auto isOtherYaml = [](const Value& document) {
    return !document.find("kind") && !document.find("items") && !document.find("spec");
  };
  if (isInFolder && std::ranges::all_of(documents, isOtherYaml)) return;
  for (const Object& object : objectsOf(documents)) {
    if (object.kind.empty()) object.value["kind"].fail("missing");
    const std::vector<PodTemplate> templates = templatesIn(object);
    for (const PodTemplate& found : templates) {
      workloads.push_back(readWorkload(found, cluster));
      noteUnsupported(workloads.back(), cluster, *this);
      if (found.name.find("Job") < found.name.find('/') && !found.spec["restartPolicy"].present())
        notes.push_back(found.name + ": has no restartPolicy, so a pod's default is taken: Always");
    }
    if (!templates.empty()) continue;
    skippedKinds.insert(object.kind);
    if (isInFolder) continue;
    notes.push_back(object.value.place() + ": skipped " + object.kind + "/" +
                    object.value["metadata"]["name"].text("unnamed") +
                    ", which has no pod template");
  }
}

PodWithStates readPodWithStates(const std::string& path) {
  const std::vector<Object> objects = objectsOf(kube::readDocuments(path));
  if (objects.size() != 1)
    throw InputError(printable(path) + ": expected one Pod, found " +
                     counted(objects.size(), "object"));
  const Value& object = objects.front().value;
  if (objects.front().kind != "Pod" || templatesIn(objects.front()).empty())
    object["kind"].fail("expected Pod");

  PodWithStates pod{shapeOf(readPod(templatesIn(objects.front()).front()))};
  const std::vector<Value> specs = containersIn(object["spec"]);
  pod.containers.resize(specs.size());
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Value& status : object["status"][list].items()) {
      const auto shape =
          std::ranges::find(pod.pod.containers, status["name"].text(), &ContainerShape::name);
      if (shape == pod.pod.containers.end()) status["name"].fail("names no container of the spec");
      const auto i = static_cast<std::size_t>(shape - pod.pod.containers.begin());
      const kube::ContainerStatus real{.state = readState(status["state"]),
                                       .lastState = readState(status["lastState"]),
                                       .started = status["started"].flag(false)};
      if (real.state.kind != kube::StateKind::none)
        pod.containers[i] = readEntry(real, shape->role, {});
      applyRestartRules(specs[i], real, *shape);
    }
  }
  return pod;
}

}  // namespace podproof::bridge
