#include <algorithm>
#include <map>
#include <set>

#include "jobs/difftest/machine.hpp"

namespace podproof::difftest {
namespace {

using namespace model;

template <class Item>
ir::Valuation valuesOf(const Item& item) {
  const std::vector<ir::NodeId> values = ir::flatten(item);
  return {values.begin(), values.end()};
}

/// Those that update the cache, from a pod that has no status yet and a container that has started.
std::vector<Call> cacheCalls(const Config& m, const Machine& one) {
  Transition transition(m.pod.containers.size());
  std::set<ir::Valuation> seen;
  std::vector<Call> calls{Call(CallKind::removeOrphans, m.pod.containers.size())};
  for (const ir::Valuation& row : one.transitions) {
    ir::fill(transition, row);
    const Call& call = transition.call;
    const Record& record = call.runtime.containers.back();
    const Bool plain = record.running() || (record.exit == Exit::success && call.stopped);
    const Bool wanted = call.kind == CallKind::terminate || (call.kind == CallKind::sync && plain);
    if ((wanted && !call.pod.status.hasStartTime).value() && seen.insert(valuesOf(call)).second)
      calls.push_back(call);
  }
  for (const Call& call : std::vector(calls)) {
    if (!call.runtime.anyRunning().value()) continue;
    // An error of an earlier start may still be on record when the container runs.
    calls.emplace_back(call).views.back().startBlocked = true;
    // A caller's prober may seed its results, though that of `reference` does not.
    if (call.views.back().startup.value() == Probed::awaited)
      calls.emplace_back(call).views.back().startup = Probed::seeded;
  }
  return calls;
}

void addWriterCalls(const Config& m, const Manager& manager, std::vector<Call>& calls) {
  const std::size_t size = m.pod.containers.size();
  const Request awaited = manager.writer.awaiting.value();
  if (awaited == Request::none) {
    calls.emplace_back(CallKind::wake, size);
    calls.emplace_back(CallKind::wake, size).couldRun = true;
    calls.emplace_back(CallKind::periodic, copyOf(m, manager.cache.status, true));
    return;
  }
  calls.emplace_back(CallKind::reply, size).reply = Reply::error;
  if (awaited == Request::remove) {
    calls.emplace_back(CallKind::reply, size);
  } else {
    const Status returned = awaited == Request::get ? Status(size) : manager.writer.status;
    calls.emplace_back(CallKind::reply, copyOf(m, returned, true));
  }
}

}  // namespace

Machine inAnyOrder(const Config& config, const Machine& one) {
  const std::vector<Call> updates = cacheCalls(config, one);
  Machine machine{.modelStates = one.modelStates};
  Transition transition(config.pod.containers.size());
  std::vector<ir::Valuation> states{valuesOf(transition.before)};
  std::map<ir::Valuation, graph::Vertex> vertices{{states[0], 0}};
  for (std::size_t next = 0; next < states.size();) {
    ir::fill(transition.before, states[next++]);
    std::vector<Call> calls = updates;
    addWriterCalls(config, transition.before, calls);
    for (const Call& call : calls) {
      transition.call = call;
      transition.after = transition.before;
      applyCall(config, transition.after, call);
      forgetFinishedSend(transition.after);
      const auto [target, added] = vertices.try_emplace(valuesOf(transition.after), states.size());
      if (added) states.push_back(target->first);
      machine.labels.emplace_back(0, machine.transitions.size());
      machine.transitions.push_back(valuesOf(transition));
      machine.edges.targets.push_back(target->second);
    }
    machine.edges.starts.push_back(machine.labels.size());
  }
  return machine;
}

}  // namespace podproof::difftest
