#include "jobs/check/stream.hpp"

#include "engine/ir/evaluate.hpp"
#include "jobs/check/belief_judge.hpp"
#include "results/belief.hpp"

namespace podproof::check {
namespace {

/// By then, any reader takes a pod that has not changed for stuck.
constexpr int secondsOfForEver = 3600;

struct Version {
  model::Api api;
  std::string_view actor;
  /// A step takes a second.
  int seconds = 0;
};

bool looksSame(model::Api a, const model::Api& b) {
  a.changedSinceGet = b.changedSinceGet;
  a.collected = b.collected;
  a.evicting = b.evicting;
  return ir::same(a, b).value();
}

std::vector<Version> versionsOf(const Trace& trace) {
  const model::Model& model = *trace.model;
  const std::vector<ir::Valuation> states = ir::run(model.system(), trace.path.actions);
  std::vector<Version> versions{{model.stateOf(states[0]).api}};
  for (std::size_t i = 1; i < states.size() && versions.back().api.present().value(); ++i) {
    model::Api api = bridge::lastSeen(versions.back().api, model.stateOf(states[i]).api);
    const std::string_view actor = model.steps()[trace.path.actions[i - 1]].actor;
    if (!looksSame(versions.back().api, api))
      versions.push_back({std::move(api), actor, static_cast<int>(i)});
  }
  return versions;
}

std::optional<int> deadlineOf(const Trace& trace) {
  for (std::size_t i = 0; i < trace.path.actions.size(); ++i) {
    if (trace.model->steps()[trace.path.actions[i]].fault == model::Fault::deadline)
      return static_cast<int>(i) + 1;
  }
  return {};
}

}  // namespace

Stream streamOf(const Trace& trace) {
  const model::Config& m = trace.model->config();
  std::vector<Version> versions = versionsOf(trace);
  Breach breach;
  if (const Belief* belief = asBelief(*trace.property)) {
    const model::Api* before = versions.size() > 1 ? &versions.rbegin()[1].api : nullptr;
    breach = BeliefJudge(belief->rule, m).judge(before, versions.back().api).value_or(Breach());
  }
  const bool touches = (breach.byTouch || trace.path.loop) && versions.back().api.present().value();
  if (touches) {
    const int later = versions.back().seconds + (trace.path.loop ? secondsOfForEver : 1);
    versions.push_back({versions.back().api, "", later});
  }

  Stream stream{.endsInDeletion = !versions.back().api.present().value(), .error = breach.error};
  bridge::Versions pods(m, deadlineOf(trace));
  for (const Version& version : versions) {
    const bool last = &version == &versions.back();
    breach.choices.version = last ? 1 : 0;
    if (last && touches) pods.touch();
    stream.pods.push_back(pods.next(version.api, version.actor, version.seconds, breach.choices));
  }
  return stream;
}

}  // namespace podproof::check
