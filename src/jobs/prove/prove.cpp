#include "jobs/prove/prove.hpp"

#include <algorithm>

#include "engine/export/export.hpp"
#include "engine/search/parallel.hpp"
#include "engine/smt/induction.hpp"
#include "jobs/prove/any_size.hpp"
#include "proofs/lemmas.hpp"
#include "support/error.hpp"

namespace podproof::prove {
namespace {

/// How many random runs look for a real violation behind a failed induction.
constexpr std::size_t runsAfterFailure = 5'000;

bool isSafety(const model::Property& property) {
  return property.recurs == nullptr && property.standing != model::Standing::witness;
}

std::vector<Result> everyStatement() {
  std::vector<Result> all;
  for (const PhaseClaim& claim : phaseClaims())
    all.push_back({std::string(claim.name), std::string(claim.meaning), true});
  for (const model::Property& property : model::propertyTable()) {
    if (isSafety(property))
      all.push_back({std::string(property.name), std::string(property.meaning)});
  }
  return all;
}

void chooseStatements(const Request& request, Proof& proof) {
  const std::vector<Result> all = everyStatement();
  for (const std::string& name : request.names) {
    if (std::ranges::count(proof.results, name, &Result::name) == 0)
      proof.results.push_back(findByName(all, "safety property", name));
  }
  if (!request.names.empty()) return;
  for (const Result& result : all) {
    if (result.anySize ||
        std::ranges::count(proofs::theorems(), result.name, &proofs::Theorem::guarantee) > 0) {
      proof.results.push_back(result);
    } else if (model::propertyNamed(result.name).standing == model::Standing::guarantee) {
      proof.leftOut.push_back(result.name);
    }
  }
}

Failure describe(const Obligation& obligation, const smt::Refutation& refutation,
                 ir::NodeId formula) {
  const ir::System& system = obligation.system;
  Failure failure{obligation.subject};
  if (refutation.action) failure.action = system.actions[*refutation.action].name;
  for (std::size_t i = 0; i < system.variables.size(); ++i) {
    const ir::Variable& variable = system.variables[i];
    failure.fields.push_back(
        {variable.name, variable.text(refutation.before[i]), variable.text(refutation.after[i])});
  }
  for (const ir::NodeId id : system.expressions.cone(std::vector{formula})) {
    if (system.expressions[id].op == ir::Op::variable)
      failure.fields[system.expressions[id].a].read = true;
  }
  return failure;
}

/// The first of the goal's lemmas to fall, or else the goal itself.
Failure blame(const Obligation& obligation, const smt::Induction& induction, std::size_t goal) {
  const ir::Goal& sought = obligation.system.goals[goal];
  const smt::Refutation* first = &induction.goals[goal].value();
  ir::Lemma fallen{sought.name, sought.kind == ir::Goal::Kind::step
                                    ? sought.onAction[first->action.value()]
                                    : sought.condition};
  std::string_view meaning;
  for (std::size_t i = 0; i < obligation.written.size(); ++i) {
    const std::optional<smt::Refutation>& refutation = induction.lemmas[i];
    if (!refutation || refutation->order >= first->order ||
        std::ranges::count(obligation.written[i].goals, goal) == 0)
      continue;
    first = &*refutation;
    fallen = obligation.lemmas[i];
    meaning = obligation.written[i].meaning;
  }
  Failure failure = describe(obligation, *first, fallen.holds);
  failure.lemma = fallen.name;
  failure.meaning = meaning;
  return failure;
}

/// One induction, for one pod.
struct Task {
  model::PodShape pod;
  bool anySize = false;
  Part part;
  std::map<std::string, Failure> failures;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

void discharge(const Obligation& obligation, const Request& request, const ir::Limits& limits,
               Task& task) {
  const smt::Induction induction = smt::induct(obligation.system, obligation.lemmas, limits);
  task.part.subject = obligation.subject;
  task.cutoff = induction.cutoff;
  if (task.cutoff != ir::Cutoff::none) return;

  std::vector<ir::Lemma> invariant;
  for (std::size_t i = 0; i < obligation.lemmas.size(); ++i) {
    const bool written = i < obligation.written.size();
    if (induction.lemmas[i] && written) task.part.unused.push_back(obligation.lemmas[i].name);
    if (induction.lemmas[i] || obligation.lemmas[i].holds == ir::always) continue;
    invariant.push_back(obligation.lemmas[i]);
    ++(written ? task.part.written : task.part.inferred);
  }
  ir::System proved = obligation.system;
  proved.goals.clear();
  for (std::size_t i = 0; i < induction.goals.size(); ++i) {
    const ir::Goal& goal = obligation.system.goals[i];
    if (induction.goals[i]) {
      task.failures[goal.name] = blame(obligation, induction, i);
      continue;
    }
    proved.goals.push_back(goal);
    if (goal.kind == ir::Goal::Kind::state)
      invariant.push_back({goal.name, proved.expressions.negation(goal.condition)});
  }
  if (request.certificates) {
    task.part.certificate = exporting::toCertificate(
        proved,
        {"podproof's proof for " + obligation.subject + ", on " + request.cluster.describe(),
         "It is right if every answer is unsat."},
        invariant);
  }
}

std::vector<Task> tasksFor(const Request& request, const Proof& proof) {
  std::vector<Task> tasks;
  if (!std::ranges::all_of(proof.results, &Result::anySize)) {
    for (const model::PodShape& pod : request.pods.empty() ? proofs::provedPods() : request.pods)
      tasks.push_back({pod});
  }
  if (std::ranges::none_of(proof.results, &Result::anySize)) return tasks;
  for (const model::Policy policy :
       {model::Policy::Always, model::Policy::OnFailure, model::Policy::Never}) {
    // A pod without a readiness gate is like one whose gate is True.
    for (const bool isStatic : {false, true})
      tasks.push_back({{.policy = policy, .readinessGate = true, .isStatic = isStatic}, true});
  }
  return tasks;
}

void judge(Result& result, const std::vector<Task>& tasks, const Request& request,
           ir::Limits limits) {
  limits.runs = runsAfterFailure;
  for (const Task& task : tasks) {
    if (task.anySize != result.anySize || result.violation) continue;
    const auto failure = task.failures.find(result.name);
    if (task.cutoff != ir::Cutoff::none || failure != task.failures.end())
      result.verdict = Verdict::inconclusive;
    if (failure == task.failures.end()) continue;
    if (!result.failure) result.failure = failure->second;
    if (result.anySize) continue;
    const check::Job job{"prove", unboundedConfig(request.cluster, task.pod),
                         check::propertiesNamed({result.name})};
    const check::Result found = check::runJob(job, check::Engine::random, limits).results.front();
    if (!found.trace) continue;
    result.verdict = Verdict::violated;
    result.failure = failure->second;
    result.violation = found;
  }
}

}  // namespace

model::Config unboundedConfig(const model::Cluster& cluster, const model::PodShape& pod) {
  model::Config config{cluster, pod, {std::nullopt}};
  for (const model::Fault fault : model::commonFaults()) config.bounds.faults[fault] = {};
  return config;
}

Proof prove(const Request& request, const ir::Limits& limits) {
  Proof proof;
  chooseStatements(request, proof);
  std::vector<const model::Property*> properties;
  for (const Result& result : proof.results) {
    if (!result.anySize) properties.push_back(&model::propertyNamed(result.name));
  }
  std::vector<Task> tasks = tasksFor(request, proof);
  search::inParallel(
      search::threadCount(limits.threads), 0, tasks.size(), [](unsigned) { return true; },
      [&](unsigned, std::size_t index) {
        Task& task = tasks[index];
        task.part.subject = task.pod.describe();
        try {
          const ir::Keeping keeping(limits);
          discharge(task.anySize
                        ? anySizeObligation(request.cluster, task.pod)
                        : check::lifecycleObligation(
                              model::Model(unboundedConfig(request.cluster, task.pod)), properties),
                    request, limits, task);
        } catch (const ir::CutOff& cut) {
          task.cutoff = cut.cause;
        }
      });
  for (Result& result : proof.results) judge(result, tasks, request, limits);
  for (Task& task : tasks) {
    if (task.cutoff != ir::Cutoff::none) proof.cutoff = task.cutoff;
    proof.parts.push_back(std::move(task.part));
  }
  return proof;
}

}  // namespace podproof::prove
