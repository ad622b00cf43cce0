#include "jobs/difftest/machine.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/search/observe.hpp"
#include "jobs/check/passes.hpp"

namespace podproof::difftest {
namespace {

/// Calls that must change nothing, which the model therefore never makes: a second send while one
/// is in flight, probe results for an unknown instance, and a status that revives a container.
std::vector<model::Call> idleCalls(const model::Config& m, const model::Manager& manager) {
  using enum model::CallKind;
  const std::size_t size = m.pod.containers.size();
  if (manager.writer.awaiting.value() != model::Request::none)
    return {{wake, size}, {periodic, size}};

  std::vector<model::Call> calls{{readiness, size}, {startup, size}};
  for (model::Call& call : calls) {
    call.instance = static_cast<int>(ir::valueLimit) - 1;
    call.value = true;
  }
  for (const std::size_t i : m.all()) {
    model::Status revived = manager.cache.status;
    revived.containers[i] = {.state = model::Shown::running};
    if (m.has(model::Switch::kubeletTransitionCheck) &&
        revivesContainer(m, manager.cache.status, revived).value())
      calls.emplace_back(fail, copyOf(m, revived, false));
  }
  return calls;
}

void addIdleCalls(const model::Config& config, std::vector<ir::Valuation>& rows) {
  Transition transition(config.pod.containers.size());
  const auto width = std::ssize(ir::flatten(transition.after));
  std::set<ir::Valuation> states;
  for (const ir::Valuation& row : rows) states.emplace(row.end() - width, row.end());
  for (const ir::Valuation& state : states) {
    ir::fill(transition.before, state);
    transition.after = transition.before;
    for (const model::Call& call : idleCalls(config, transition.before)) {
      transition.call = call;
      const std::vector<ir::NodeId> values = ir::flatten(transition);
      rows.emplace_back(values.begin(), values.end());
    }
  }
  std::ranges::sort(rows);
}

}  // namespace

void forgetFinishedSend(model::Manager& manager) {
  model::Writer& writer = manager.writer;
  ir::when(writer.awaiting != model::Request::patch,
           [&] { writer.patchesPhase = writer.patchesReady = false; });
  ir::when(writer.awaiting == model::Request::none, [&] { ir::clear(writer); });
}

Machine machineOf(const model::Config& config, bool hurried, const ir::Limits& limits) try {
  const ir::Keeping keeping(limits);
  return machineOf(model::Model(config), hurried, limits);
} catch (const ir::CutOff& cut) {
  return {{}, {}, {}, 0, cut.cause};
}

Machine machineOf(const model::Model& model, bool hurried, const ir::Limits& limits) {
  const model::Config& config = model.config();
  ir::System system = model.system();
  const ir::Tracing tracing(system.expressions);
  for (std::size_t step = 0; step < model.steps().size(); ++step) {
    for (const model::CallMade& made : model.after(step).calls) {
      // A restart is the protocol's reset, with which every walk begins.
      if (made.call.kind.value() == model::CallKind::restart) continue;
      Transition transition(config.pod.containers.size());
      transition.before = made.before;
      transition.call = made.call;
      transition.after = made.after;
      forgetFinishedSend(transition.before);
      forgetFinishedSend(transition.after);
      system.goals.push_back({"", ir::Goal::Kind::observed,
                              system.expressions.both(system.actions[step].guard, made.made.id()),
                              ir::flatten(transition)});
    }
  }
  search::Observed observed = search::observe(
      check::reduced(model, system, hurried ? check::Recipe::hurried : check::Recipe::exact).system,
      limits);
  Machine machine{{}, {}, std::move(observed.rows), observed.states, observed.cutoff};
  if (machine.cutoff != ir::Cutoff::none) return {{}, {}, {}, observed.states, observed.cutoff};

  addIdleCalls(config, machine.transitions);

  // The rows are sorted, so those of one state are together, and the empty state's are first.
  const auto width = std::ssize(ir::flatten(model.before().manager));
  std::map<ir::Valuation, graph::Vertex> vertices;
  const auto vertexOf = [&](auto first) {
    return vertices.try_emplace(ir::Valuation(first, first + width), vertices.size()).first->second;
  };
  machine.edges.starts.clear();
  for (std::uint32_t row = 0; row < machine.transitions.size(); ++row) {
    if (vertexOf(machine.transitions[row].begin()) == machine.edges.starts.size())
      machine.edges.starts.push_back(row);
    machine.labels.emplace_back(0, row);
  }
  for (const ir::Valuation& row : machine.transitions)
    machine.edges.targets.push_back(vertexOf(row.end() - width));
  machine.edges.starts.resize(vertices.size() + 1, machine.transitions.size());
  return machine;
}

Machine interleaved(const Machine& one) {
  Machine two{{}, {}, one.transitions, one.modelStates, one.cutoff};
  const auto size = static_cast<graph::Vertex>(one.edges.vertices());
  for (graph::Vertex both = 0; both < size * size; ++both) {
    const std::array<graph::Vertex, 2> states{both / size, both % size};
    for (const std::uint8_t pod : {0, 1}) {
      for (std::size_t edge = one.edges.starts[states[pod]];
           edge < one.edges.starts[states[pod] + 1]; ++edge) {
        std::array<graph::Vertex, 2> next = states;
        next[pod] = one.edges.targets[edge];
        two.edges.targets.push_back(next[0] * size + next[1]);
        two.labels.emplace_back(pod, one.labels[edge].second);
      }
    }
    two.edges.starts.push_back(two.labels.size());
  }
  return two;
}

}  // namespace podproof::difftest
