#include "jobs/difftest/deviation.hpp"

namespace podproof::difftest {
namespace {

using model::Manager;

/// Two statuses of the model can be written alike, so one that is read back is matched first.
bool showsAs(const Objects& objects, const model::Status& status, const model::Status& seen) {
  return ir::flatten(objects.abstracted(objects.statusOf(status))) == ir::flatten(seen);
}

void followCache(const Objects& objects, const Transition& expected,
                 const std::optional<PodStatus>& cached, Manager& actual) {
  if (!cached) {
    if (actual.cache.present.value()) ir::clear(actual.cache);
    return;
  }
  const model::Status seen = objects.abstracted(*cached);
  const auto holdsIt = [&](const Manager& manager) {
    return manager.cache.present.value() && showsAs(objects, manager.cache.status, seen);
  };
  if (holdsIt(expected.after)) return;
  const bool sends = actual.writer.awaiting.value() != model::Request::none;
  if (holdsIt(expected.before)) {
    actual.cache = expected.before.cache;
    if (sends) actual.writer.behind = expected.before.writer.behind;
    return;
  }
  actual.cache.present = true;
  actual.cache.status = seen;
  // It is a new version, whether or not the model made one.
  if (actual.cache.unsent.value() == 0) actual.cache.unsent = 1;
  if (sends && actual.writer.behind.value() == 0) actual.writer.behind = 1;
}

void followRequest(const Objects& objects, const Transition& expected,
                   const std::optional<protocol::Request>& request, Manager& actual) {
  using model::Request;
  model::Writer& writer = actual.writer;
  const Request planned = writer.awaiting.value();
  const bool replies = expected.call.kind.value() == model::CallKind::reply;
  if (!request) {
    const bool goesOn = !replies && expected.before.writer.awaiting.value() != Request::none;
    if (!goesOn) ir::clear(writer);
    return;
  }
  if (planned == Request::none) writer = expected.before.writer;
  if (request->verb == ApiRequest::Verb::remove) {
    writer.awaiting = Request::remove;
  } else if (request->verb == ApiRequest::Verb::get && planned != Request::get) {
    writer.awaiting = Request::get;
    writer.status = actual.cache.status;
    writer.finished = actual.cache.finished;
    writer.version = actual.cache.version;
  } else if (request->verb == ApiRequest::Verb::patch) {
    const model::Status seen = objects.abstracted(request->status);
    if (planned == Request::patch && showsAs(objects, writer.status, seen)) return;
    const model::Status& fetched = expected.call.pod.status;
    writer.awaiting = Request::patch;
    writer.status = seen;
    writer.couldRun = false;
    writer.patchesPhase = seen.phase.value() != fetched.phase.value();
    writer.patchesReady = seen.ready.value() != fetched.ready.value();
  }
}

void followTarget(const protocol::Request& expected, const protocol::Request& actual,
                  Effect& effect) {
  const auto follow = [&](const auto precondition, const std::string& name) {
    const auto& [wanted, given] = std::tie(expected.*precondition, actual.*precondition);
    if (wanted == given) return;
    if (actual.verb == ApiRequest::Verb::patch && !given) {
      effect.settings.insert(name + "=off");
    } else {
      effect.whole = false;
    }
  };
  follow(&protocol::Request::uid, "patchCarriesUID");
  follow(&protocol::Request::resourceVersion, "patchCarriesVersion");
  if (expected.namespaceName != actual.namespaceName || expected.name != actual.name ||
      expected.gracePeriodSeconds != actual.gracePeriodSeconds)
    effect.whole = false;
}

}  // namespace

void Effect::add(const Effect& other) {
  deviations.insert(deviations.end(), other.deviations.begin(), other.deviations.end());
  settings.insert(other.settings.begin(), other.settings.end());
  whole = whole && other.whole;
}

Effect effectOf(const Objects& objects, const Transition& expected, const Answered& answer) {
  Effect effect;
  if (!answer.inStep) {
    Manager actual = expected.after;
    followCache(objects, expected, answer.cached, actual);
    followRequest(objects, expected, answer.request, actual);
    if (ir::flatten(actual) != ir::flatten(expected.after)) {
      effect.deviations.push_back({expected, actual});
    } else {
      // The model has no state for what it did.
      effect.whole = false;
    }
  }
  if (answer.request && answer.expectedRequest &&
      answer.request->verb == answer.expectedRequest->verb)
    followTarget(*answer.expectedRequest, *answer.request, effect);
  return effect;
}

}  // namespace podproof::difftest
