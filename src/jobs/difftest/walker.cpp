#include "jobs/difftest/walker.hpp"

#include <algorithm>
#include <stdexcept>

#include "bridge/runtime.hpp"
#include "model/names.hpp"

namespace podproof::difftest {
namespace {

using model::CallKind;
using model::Request;
using model::Switch;

bool isWriters(CallKind kind) {
  return kind == CallKind::wake || kind == CallKind::periodic || kind == CallKind::reply;
}

/// The model does not know which run a last state is of, so an earlier record gets the ID by which
/// the subject knows that run.
void nameEarlierRuns(RuntimeStatus& runtime, const PodStatus& cached) {
  for (auto& [name, container] : runtime.containers) {
    const ContainerStatus* entry = cached.container(name);
    if (container.instances.size() > 1 && entry != nullptr &&
        entry->containerID == container.instances[0].id && !entry->lastState.containerID.empty())
      container.instances[1].id = entry->lastState.containerID;
  }
}

/// A release patches a pod whose conditions are only in another order, of which the model knows
/// nothing. So it fetches them as it writes them: other writers' first, then as in its snapshot.
void orderAsWritten(std::vector<Condition>& conditions, const PodStatus& snapshot) {
  std::ranges::stable_sort(conditions, {}, [&](const Condition& condition) -> std::ptrdiff_t {
    const std::string& type = condition.type;
    if (type == foreignType || type == gateType) return -2;
    if (type == bridge::disruptionType) return -1;
    return std::ranges::find(snapshot.conditions, type, &Condition::type) -
           snapshot.conditions.begin();
  });
}

}  // namespace

Walker::Walker(const Suite& suite, Subject& subject, const Abilities& abilities)
    : m(suite.config), subject_(subject), hasSync_(abilities.has(protocol::Call::Kind::sync)) {
  for (const Identity& identity : suite.pods) pods_.push_back({Objects(m, identity)});
}

void Walker::reset() {
  call_ = {protocol::Call::Kind::reset, epoch + std::chrono::seconds(1)};
  call_.kubelet = m.cluster.kubelet().name();
  subject_.handle(call_);
  for (Seen& pod : pods_) pod.cached.reset();
}

std::optional<protocol::Request> Walker::expectedRequest(const Seen& pod,
                                                         const Transition& transition) const {
  const model::Writer& writer = transition.after.writer;
  const Request awaited = writer.awaiting.value();
  if (!isWriters(transition.call.kind.value()) || awaited == Request::none) return {};
  const bool busy = transition.before.writer.awaiting.value() != Request::none;
  if (busy && transition.call.kind.value() != CallKind::reply) return {};
  const Identity& identity = pod.objects.identity();
  protocol::Request request{ApiRequest::Verb::get, "default", identity.name};
  if (awaited == Request::remove) {
    request.verb = ApiRequest::Verb::remove;
    request.uid = identity.uid;
  } else if (awaited == Request::patch && call_.pod) {
    const bool patches = m.has(Switch::patchStatus);
    request.verb = ApiRequest::Verb::patch;
    if (!patches || m.has(Switch::patchCarriesUID)) request.uid = pod.objects.apiUid();
    if (!patches || m.has(Switch::patchCarriesVersion))
      request.resourceVersion = call_.pod->metadata.resourceVersion;
    request.status = patches ? pod.objects.podOf(writer.status, false).status
                             : pod.objects.statusOf(writer.status);
    request.status.startTime = pod.snapshot.startTime;
  }
  return request;
}

void Walker::compareCache(Comparison& comparison, const Seen& pod, const Transition& transition,
                          const PodStatus* actual) const {
  const std::string place = "statuses[" + pod.objects.identity().uid + "]";
  const model::StatusCache& cache = transition.after.cache;
  if (cache.present.value() != (actual != nullptr)) {
    comparison.differ(place, cache.present.value() ? "a status" : "absent",
                      actual != nullptr ? "a status" : "absent");
  } else if (actual != nullptr) {
    comparison.statuses(place, pod.objects.statusOf(cache.status), *actual);
  }
}

void Walker::compareTimes(Comparison& comparison, const Seen& pod, const PodStatus* actual) const {
  if (actual != nullptr && (pod.cached || call_.pod)) {
    comparison.times("statuses[" + pod.objects.identity().uid + "]",
                     pod.cached ? *pod.cached : call_.pod->status, *actual, call_.now);
  }
  if (request_ && request_->verb == ApiRequest::Verb::patch && call_.pod)
    comparison.patchTimes(pod.snapshot, call_.pod->status, request_->status, call_.now);
}

bool Walker::compareOthers(Comparison& comparison, const Seen& pod,
                           std::map<std::string, PodStatus> statuses) const {
  bool changed = false;
  for (const Seen& other : pods_) {
    if (&other == &pod) continue;
    const auto theirs = statuses.extract(other.objects.identity().uid);
    if (theirs ? other.cached != theirs.mapped() : other.cached.has_value()) {
      changed = true;
      comparison.differ("statuses[" + other.objects.identity().uid + "]", "no change",
                        "changed by another pod's call");
    }
  }
  for (const auto& [uid, status] : statuses)
    comparison.differ("statuses[" + uid + "]", "absent", "a status");
  return changed || !statuses.empty();
}

void Walker::prepareCall(const Seen& pod, const Transition& transition) {
  const CallKind kind = transition.call.kind.value();
  Known known;
  if ((kind == CallKind::periodic || kind == CallKind::sandboxReady) && pod.cached)
    known = {&*pod.cached, &transition.before.cache.status};
  if (kind == CallKind::reply) known = {&pod.snapshot, &transition.before.writer.status};
  const Time now = call_.now + std::chrono::seconds(1);
  call_ = pod.objects.callOf(transition.call, known);
  call_.now = now;
  if (pod.cached) nameEarlierRuns(call_.runtime, *pod.cached);
  if (kind == CallKind::reply && call_.pod && m.cluster.kubelet().version())
    orderAsWritten(call_.pod->status.conditions, pod.snapshot);
  if (call_.pod && call_.pod->spec.activeDeadlineSeconds) {
    // The deadline is this very second, or the next.
    const std::optional<Time>& start = (pod.cached ? *pod.cached : call_.pod->status).startTime;
    if (start)
      call_.pod->spec.activeDeadlineSeconds =
          (now - *start).count() + (transition.call.pastDeadline.value() ? 0 : 1);
  }
  for (const Seen& other : pods_) {
    if (&other != &pod) call_.keep.push_back(other.objects.identity().uid);
  }
  if (kind == CallKind::sync && !hasSync_) {
    pod.objects.replaceBySet(
        call_, generatedBy(m, transition.before, transition.call),
        {pod.cached ? &*pod.cached : nullptr, &transition.before.cache.status});
  }
}

Walker::Step Walker::step(std::size_t which, const Transition& transition) {
  Seen& pod = pods_[which];
  prepareCall(pod, transition);
  protocol::Response response;
  try {
    response = subject_.handle(call_);
  } catch (const std::logic_error& refusal) {
    strayed_ = true;
    return {Difference{"response", "an answer", refusal.what()}};
  }
  request_ = std::move(response.request);
  auto own = response.statuses.extract(pod.objects.identity().uid);
  const PodStatus* cached = own ? &own.mapped() : nullptr;
  const std::optional<protocol::Request> expected = expectedRequest(pod, transition);
  Comparison comparison;
  compareCache(comparison, pod, transition, cached);
  comparison.requests(expected, request_);
  strayed_ = compareOthers(comparison, pod, std::move(response.statuses));
  inStep_ = !comparison.difference();
  if (expected && request_) comparison.preconditions(*expected, *request_);
  if (const auto& wording = comparison.wording())
    comparison.differ(wording->field, wording->expected, wording->actual);
  compareTimes(comparison, pod, cached);

  if (request_ && request_->verb == ApiRequest::Verb::get && pod.cached) pod.snapshot = *pod.cached;
  pod.cached = own ? std::optional(std::move(own.mapped())) : std::nullopt;
  return {comparison.difference(), inStep_};
}

Effect Walker::lastEffect(std::size_t which, const Transition& transition) const {
  if (strayed_) return {.whole = false};
  const Seen& pod = pods_[which];
  Effect effect = effectOf(pod.objects, transition,
                           {pod.cached, request_, expectedRequest(pod, transition), inStep_});
  if (transition.call.kind.value() == CallKind::sync && !hasSync_ && !effect.deviations.empty())
    effect.deviations[0].generated = generatedBy(m, transition.before, transition.call);
  return effect;
}

std::string describeSet(const model::Config& m, const model::Manager& before,
                        const model::Call& sync) {
  return "set(pod {" + bridge::describeCopy(m, sync.pod) + "}, status {" +
         bridge::describeStatus(m, generatedBy(m, before, sync)) + "})";
}

std::string describeCall(const model::Config& m, const model::Call& call) {
  const CallKind kind = call.kind.value();
  std::vector<std::string> parts;
  if (kind == CallKind::reply) parts.push_back(nameOf(call.reply.value()));
  if (kind == CallKind::sync)
    parts.push_back("runtime {" + bridge::describeRuntime(m, call.runtime) + "}");
  if (call.hasPod.value()) parts.push_back("pod {" + bridge::describeCopy(m, call.pod) + "}");
  if (kind == CallKind::readiness || kind == CallKind::startup) {
    parts.push_back(m.pod.containers[static_cast<std::size_t>(call.container.value())].name + " #" +
                    std::to_string(call.instance.value()));
    parts.emplace_back(call.value.value() ? "true" : "false");
  }
  if (call.reason.value() != model::Reason::none) parts.push_back(nameOf(call.reason.value()));
  if (kind == CallKind::sandboxReady)
    parts.emplace_back("the cached status, with the sandbox ready");
  if (call.stopped.value()) parts.emplace_back("podIsTerminal");
  if (call.pastDeadline.value()) parts.emplace_back("past its deadline");
  if (call.couldRun.value()) parts.emplace_back("containers could run");
  const std::string name =
      kind == CallKind::fail || kind == CallKind::sandboxReady ? "set" : nameOf(kind);
  return name + "(" + join(parts, ", ") + ")";
}

}  // namespace podproof::difftest
