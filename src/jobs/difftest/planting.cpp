#include "jobs/difftest/planting.hpp"

#include <algorithm>

namespace podproof::difftest {
namespace {

/// Makes one call of a step again, on `manager`, as the subject would.
void callAsSubject(const model::Config& m, const std::vector<Deviation>& deviations,
                   const model::Call& call, model::Manager& manager) {
  model::Manager before = manager;
  forgetFinishedSend(before);
  const model::Status generated = call.kind.value() == model::CallKind::sync
                                      ? generatedBy(m, manager, call)
                                      : manager.cache.status;
  applyCall(m, manager, call);
  for (const auto& deviation : deviations) {
    const Transition& expected = deviation.expected;
    if (expected.call.kind.value() != call.kind.value()) continue;
    const ir::Bool sameCall = deviation.generated ? ir::same(call.pod, expected.call.pod) &&
                                                        ir::same(generated, *deviation.generated)
                                                  : ir::same(call, expected.call);
    ir::when(ir::same(before, expected.before) && sameCall, [&] { manager = deviation.actual; });
  }
}

/// A variable has only the values that the suite's pod and faults give it.
bool fits(const model::Model& model, const model::Manager& manager) {
  model::State state = model.stateOf(model.system().initial());
  state.manager = manager;
  return std::ranges::equal(ir::flatten(state), model.system().variables,
                            [](ir::NodeId value, auto& variable) { return value < variable.size; });
}

}  // namespace

std::shared_ptr<const model::Model> modelWith(model::Config config, const Effect& effect) {
  for (const std::string& setting : effect.settings) config.cluster.set(setting);
  if (effect.deviations.empty()) return std::make_shared<const model::Model>(config);
  const auto deviations = std::make_shared<const std::vector<Deviation>>(effect.deviations);
  return std::make_shared<const model::Model>(
      config, [&](const model::Config& m, model::Step& step) {
        step.body = [&m, deviations, body = step.body](model::State& s) {
          model::Manager manager = s.manager;
          body(s);
          for (model::CallMade& made : s.calls) {
            const model::Manager before = manager;
            ir::when(made.made, [&] { callAsSubject(m, *deviations, made.call, manager); });
            made = {made.made, before, made.call, manager};
          }
          s.manager = manager;
        };
      });
}

Effect plantableIn(const model::Model& model, Effect effect) {
  const auto misfit = [&](const Deviation& one) { return !fits(model, one.actual); };
  if (std::erase_if(effect.deviations, misfit) > 0) effect.whole = false;
  return effect;
}

}  // namespace podproof::difftest
