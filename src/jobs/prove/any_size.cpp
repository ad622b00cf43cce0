#include "jobs/prove/any_size.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "engine/search/simulate.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "model/names.hpp"

namespace podproof::prove {
namespace {

using namespace model;

/// What the rules are given. `entry` is that of each container of the pod at hand.
struct Inputs {
  ContainerStatus entry;
  Bool stopped;
  Bool appInSandbox;
  Bool gate;
};

/// In the order of `phaseClaims`.
std::vector<Bool> claimsAbout(const Config& m, const Inputs& inputs, const TableMutation& mutate) {
  Status status(m.pod.containers.size());
  for (ContainerStatus& entry : status.containers) entry = inputs.entry;
  status.gate = inputs.gate;
  std::vector<PhaseRule> rules =
      phaseRules(m, status.containers, inputs.stopped, inputs.appInSandbox);
  if (mutate) mutate(rules);
  status.phase = phaseBy(rules);
  updateReadiness(m, status);
  const Bool allExitedZero =
      allOf(m.apps(), [&](std::size_t i) { return isZero(status.containers[i].exit); });
  return {status.phase != Phase::Unknown, implies(status.phase == Phase::Succeeded, allExitedZero),
          implies(status.terminal(), !status.isReady())};
}

/// Rules look at one exit of a container, so one that names several acts like one of these.
std::vector<ContainerShape> everyShape() {
  std::vector<ContainerShape> shapes;
  for (const Role role : {Role::app, Role::init, Role::sidecar}) {
    for (const Policy policy : {Policy::Always, Policy::OnFailure, Policy::Never}) {
      for (std::size_t exit = 0; exit < namesOf<Exit>().size(); ++exit) {
        ContainerShape& shape = shapes.emplace_back(ContainerShape{"next", role, policy});
        if (exit != 0) shape.restartOn = {static_cast<Exit>(exit)};
      }
    }
  }
  return shapes;
}

class Builder {
 public:
  Builder(ir::System& system, Config config, const TableMutation& mutate)
      : system_(system), tracing_(system.expressions), m(std::move(config)), mutate_(mutate) {}

  void build() {
    choose(inputs_.entry.state, "next.state", namesOf<Shown>());
    choose(inputs_.entry.exit, "next.exit", namesOf<Exit>());
    choose(inputs_.entry.last, "next.last", namesOf<Exit>());
    choose(inputs_.entry.ready, "next.ready");
    choose(inputs_.entry.started, "next.started");
    choose(inputs_.stopped, "stopped");
    choose(inputs_.appInSandbox, "appInSandbox");
    choose(inputs_.gate, "gate");

    const std::vector<ir::NodeId> starts = trace({}).usual;
    const auto first = static_cast<std::uint32_t>(system_.variables.size());
    for (const ir::NodeId start : starts)
      soFar_.push_back(declare({"fold" + std::to_string(soFar_.size() + 1),
                                2,
                                static_cast<ir::Value>(start),
                                {"false", "true"}}));
    trace({});
    for (std::size_t i = 0; i < claims_.size(); ++i)
      system_.goals.push_back(
          {std::string(phaseClaims()[i].name), ir::Goal::Kind::state, (!claims_[i]).id()});

    for (const ContainerShape& shape : everyShape()) {
      const ir::Folds folds = trace({shape});
      if (folds.usual != starts)
        throw std::logic_error("prove: the phase rules do not fold alike over all pods");
      ir::Action action{"add " + nameOf(shape.role) + " container under " +
                            nameOf(shape.policy.value_or(Policy::Always)),
                        ir::always};
      if (!shape.restartOn.empty()) action.name += ", restarted on " + nameOf(shape.restartOn[0]);
      for (std::uint32_t i = 0; i < starts.size(); ++i)
        action.assignments.push_back({first + i, folds.outputs[i]});
      system_.actions.push_back(std::move(action));
    }
  }

  std::size_t foldCount() const { return soFar_.size(); }

 private:
  ir::NodeId declare(ir::Variable variable) {
    const auto index = static_cast<std::uint32_t>(system_.variables.size());
    const ir::ValueSet values = (ir::ValueSet{1} << variable.size) - 1;
    system_.variables.push_back(std::move(variable));
    return system_.expressions.variable(index, values);
  }

  /// A variable that can take any value at any time.
  void choose(ir::Term& term, const std::string& name,
              const std::vector<std::string>& labels = {"false", "true"}) {
    term = ir::Term(declare({name, static_cast<unsigned>(labels.size()), 0, labels}));
    for (ir::NodeId value = 0; value < labels.size(); ++value)
      system_.actions.push_back({"let " + name + " be " + labels[value],
                                 ir::always,
                                 {{system_.expressions[term.id()].a, value}}});
  }

  ir::Folds trace(std::vector<ContainerShape> containers) {
    m.pod.containers = std::move(containers);
    ir::Folds folds{soFar_};
    ir::tracer().folds = &folds;
    claims_ = claimsAbout(m, inputs_, mutate_);
    ir::tracer().folds = nullptr;
    return folds;
  }

  ir::System& system_;
  ir::Tracing tracing_;
  Config m;
  const TableMutation& mutate_;
  Inputs inputs_;
  std::vector<ir::NodeId> soFar_;
  std::vector<Bool> claims_;
};

/// That the table is total takes three folds at once: what is not stopped is new, or runs.
void inferTriples(Obligation& obligation, const std::vector<std::uint32_t>& folds) {
  ir::System& system = obligation.system;
  const std::vector<ir::Valuation> samples = search::sampleStates(system, 2);
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  const ir::Tracing tracing(system.expressions);
  const auto holds = [&](std::uint32_t fold) { return Bool(ir::Term(nodes[fold])); };
  const auto name = [&](std::uint32_t fold) { return system.variables[fold].name; };
  for (const std::uint32_t a : folds) {
    for (const std::uint32_t b : folds) {
      for (const std::uint32_t c : folds) {
        const auto refutes = [&](const ir::Valuation& s) { return s[a] != 0 && s[b] + s[c] == 0; };
        if (b >= c || a == b || a == c || std::ranges::any_of(samples, refutes)) continue;
        obligation.lemmas.push_back({name(a) + " only with " + name(b) + " or " + name(c),
                                     implies(holds(a), holds(b) || holds(c)).id()});
      }
    }
  }
}

}  // namespace

const std::vector<PhaseClaim>& phaseClaims() {
  static const std::vector<PhaseClaim> claims = {
      {"phase-rules-total", "Some row of the phase table applies to every pod."},
      {"phase-rules-succeeded-means-zero",
       "The table gives Succeeded only if every app container is shown to have exited 0."},
      {"phase-rules-terminal-not-ready",
       "A status that is generated with a terminal phase is not Ready."}};
  return claims;
}

Obligation anySizeObligation(const Cluster& cluster, const PodShape& pod,
                             const TableMutation& mutate) {
  Obligation obligation{nameOf(pod.policy) + (pod.isStatic ? ", static" : "") + ": any containers"};
  Builder builder(obligation.system, {cluster, pod}, mutate);
  builder.build();
  std::vector<std::uint32_t> folds(builder.foldCount());
  std::iota(folds.begin(), folds.end(), obligation.system.variables.size() - folds.size());
  inferLemmas(obligation, {folds});
  inferTriples(obligation, folds);
  return obligation;
}

}  // namespace podproof::prove
