#include "jobs/difftest/shadow.hpp"

#include <algorithm>
#include <utility>

#include "jobs/difftest/walker.hpp"
#include "results/story.hpp"
#include "status/protocol/wire.hpp"
#include "support/error.hpp"

namespace podproof::difftest {
namespace {

using model::CallKind;
using model::Life;
using model::State;
using Verb = ApiRequest::Verb;

class Shadowing {
 public:
  Shadowing(const check::Trace& trace, Subject& subject)
      : trace_(trace),
        m(trace.model->config()),
        subject_(subject),
        abilities_(subject.abilities(m.cluster.kubelet().name())),
        objects_(m, {"web", "uid-1"}),
        state_(trace.model->stateOf(trace.model->system().initial())),
        ours_(state_),
        pod_(objects_.podOf(state_.api.status, false)) {}

  Shadow run() {
    send(objects_.callOf(model::Call(CallKind::restart, m.pod.containers.size()), {}));
    const std::vector<model::Step>& steps = trace_.model->steps();
    for (std::size_t i = 0; i < trace_.path.actions.size(); ++i) {
      const model::Step& step = steps[trace_.path.actions[i]];
      versions_.insert_or_assign(ir::flatten(state_.api.status), pod_.status);
      const State before =
          std::exchange(state_, trace_.model->take(state_, trace_.path.actions[i]));
      ShadowStep shown{i + 1, std::string(step.actor) + " " + step.text};
      number_ = shown.number;
      if (step.actor != model::actor::writer) applyOutsideChanges(before.api, state_.api);
      for (const model::CallMade& made : state_.calls) {
        shown.calls.push_back(becomesSet(made.call) ? describeSet(m, made.before, made.call)
                                                    : describeCall(m, made.call));
        releasePatched_ =
            releasePatched_ || made.after.writer.awaiting.value() == model::Request::patch;
        forward(made, step);
      }
      judge(step, std::move(shown), !ir::same(before.api, state_.api).value());
    }

    // What the subject still has to send belongs to its answer.
    number_ = 0;
    for (int pass = 0; pass < 2; ++pass) {
      const int version = version_;
      const bool hasPeriodic = abilities_.has(protocol::Call::Kind::periodic);
      model::Call call(hasPeriodic ? CallKind::periodic : CallKind::wake, m.pod.containers.size());
      call.couldRun = model::couldHaveRunningContainers(m, state_);
      protocol::Call real = objects_.callOf(call, {});
      real.pod = pod_;
      if (!request_) send(real);
      while (request_) answer(real, false, true);
      judge(writerStep(), {0, "after the trace, the subject sends what it has left"},
            version != version_);
    }
    const auto recurs = trace_.property->recurs;
    if (recurs != nullptr && !recurs(m, ours_).value()) result_.mistake = result_.steps.size() - 1;
    // A subject that fetches the pod late can find it gone, and rightly write nothing.
    const bool couldWrite = life_ != Life::gone && state_.manager.cache.present.value();
    result_.silent =
        !result_.mistake && releasePatched_ && !subjectPatched_ && (couldWrite || answers_ == 0);
    return result_;
  }

 private:
  bool becomesSet(const model::Call& call) const {
    return call.kind.value() == CallKind::sync && !abilities_.has(protocol::Call::Kind::sync);
  }

  Time nextTime() const { return epoch + std::chrono::seconds(result_.calls + 1); }

  void send(protocol::Call call) {
    if (!abilities_.has(call.kind)) {
      throw InputError("the trace needs the call " + std::string(protocol::callName(call.kind)) +
                       ", which the status manager says that it lacks");
    }
    call.now = nextTime();
    ++result_.calls;
    protocol::Response response = subject_.handle(call);
    const auto cached = response.statuses.find(objects_.identity().uid);
    cached_ = cached == response.statuses.end() ? std::nullopt : std::optional(cached->second);
    using enum protocol::Call::Kind;
    if (call.kind == wake || call.kind == periodic || call.kind == reply || call.kind == reset)
      request_ = response.request;
    subjectPatched_ = subjectPatched_ || (request_ && request_->verb == Verb::patch);
  }

  const model::Step& writerStep() const {
    return *std::ranges::find(trace_.model->steps(), model::actor::writer, &model::Step::actor);
  }

  void changed() { pod_.metadata.resourceVersion = std::to_string(++version_); }

  void applyOutsideChanges(const model::Api& before, const model::Api& after) {
    if (ir::flatten(before) == ir::flatten(after)) return;
    if (after.life.value() != before.life.value()) life_ = std::max(life_, after.life.value());
    if (life_ != Life::live) pod_.metadata.deletionTimestamp = epoch;
    if (after.present().value()) {
      const model::Status old = objects_.abstracted(pod_.status);
      model::Status status = old;
      const auto follow = [&](auto field) {
        if ((before.status.*field).id() != (after.status.*field).id())
          status.*field = after.status.*field;
      };
      follow(&model::Status::phase);
      follow(&model::Status::ready);
      follow(&model::Status::gate);
      follow(&model::Status::observedGeneration);
      follow(&model::Status::disruptionTarget);
      if (!ir::same(old, status).value())
        pod_.status = objects_.podOf(status, false, {&pod_.status, &old}).status;
    }
    changed();
  }

  void forward(const model::CallMade& made, const model::Step& step) {
    const CallKind kind = made.call.kind.value();
    const bool editsCache = kind == CallKind::sandboxReady && cached_;
    protocol::Call real = objects_.callOf(made.call, {editsCache ? &*cached_ : nullptr});
    if (kind == CallKind::reply) {
      const bool fails = step.fault.has_value();
      if (request_) answer(real, fails, !fails || step.name == "writer.reply-lost");
      while (request_ && made.after.writer.awaiting.value() == model::Request::none)
        answer(real, false, true);
      return;
    }
    // A copy of the pod is as stale as in the trace, but has what the subject had written by then.
    const auto version = versions_.find(ir::flatten(made.call.pod.status));
    if (real.pod && made.call.hasPod.value() && version != versions_.end())
      real.pod->status = version->second;
    if (becomesSet(made.call)) {
      const model::Status cached = objects_.abstracted(cached_.value_or(PodStatus()));
      real.now = nextTime();
      objects_.replaceBySet(real, generatedBy(m, made.before, made.call),
                            {cached_ ? &*cached_ : nullptr, &cached});
    }
    const bool begins = kind == CallKind::wake || kind == CallKind::periodic;
    if (!begins || !request_) send(real);
  }

  /// Plays the API server for the request in flight.
  void answer(protocol::Call call, bool fails, bool applies) {
    const protocol::Request request = request_.value_or(protocol::Request());
    if (++answers_ > 10 * trace_.path.actions.size() + 10)
      throw InputError("the status manager keeps sending requests");
    const bool replaced = state_.api.replaced.value();
    call.kind = protocol::Call::Kind::reply;
    call.outcome = ApiOutcome::ok;
    if (life_ == Life::gone && !replaced) {
      call.outcome = ApiOutcome::notFound;
    } else if (request.verb != Verb::get &&
               ((replaced && request.uid) ||
                request.resourceVersion.value_or(pod_.metadata.resourceVersion) !=
                    pod_.metadata.resourceVersion)) {
      call.outcome = ApiOutcome::conflict;
    } else if (applies && request.verb != Verb::get) {
      // A watcher sees each write, even one that the next hides within the same step of the trace.
      if (unjudgedWrite_)
        judge(writerStep(), {number_, "the subject writes, before its next request"}, false);
      unjudgedWrite_ = true;
      replacementWritten_ = replacementWritten_ || replaced;
      if (request.verb == Verb::patch) pod_.status = request.status;
      if (request.verb == Verb::remove)
        life_ = state_.api.finalizer.value() ? Life::expired : Life::gone;
      changed();
    }
    if (fails) call.outcome = ApiOutcome::error;
    call.pod = pod_;
    if (replaced) call.pod->metadata.uid += "-replacement";
    send(call);
  }

  /// Evaluates the property on the trace's state, with the subject's API object and cache in it.
  void judge(const model::Step& step, ShadowStep shown, bool apiChanged) {
    unjudgedWrite_ = false;
    const State before = std::exchange(ours_, state_);
    ours_.api.life = life_;
    ours_.api.replacementWritten = replacementWritten_;
    ours_.api.status = objects_.abstracted(life_ == Life::gone ? PodStatus() : pod_.status);
    ours_.manager.cache.present = cached_.has_value();
    ours_.manager.cache.status = objects_.abstracted(cached_.value_or(PodStatus()));
    for (const std::size_t side : {0, 1}) {
      const State& s = side == 0 ? state_ : ours_;
      shown.api[side] = bridge::describeApi(m, s.api);
      shown.cache[side] = s.manager.cache.present.value()
                              ? bridge::describeStatus(m, s.manager.cache.status)
                              : "empty";
    }
    const model::Property& property = *trace_.property;
    const bool broken =
        (property.always != nullptr && !property.always(m, ours_).value()) ||
        (property.everyStep != nullptr && !property.everyStep(m, {before, step, ours_}).value());
    const bool first = broken && !result_.mistake && property.standing != model::Standing::witness;
    if (first) result_.mistake = result_.steps.size();
    if (first || apiChanged || !shown.calls.empty()) result_.steps.push_back(std::move(shown));
  }

  const check::Trace& trace_;
  const model::Config& m;
  Subject& subject_;
  Abilities abilities_;
  Objects objects_;
  State state_;
  State ours_;
  // The subject's API server.
  Pod pod_;
  Life life_ = Life::live;
  bool replacementWritten_ = false;
  bool unjudgedWrite_ = false;
  bool releasePatched_ = false;
  bool subjectPatched_ = false;
  /// Of the trace's step at hand.
  std::size_t number_ = 0;
  int version_ = 100;
  std::size_t answers_ = 0;
  /// For each status that the trace's API has had, what the subject's had at that time.
  std::map<std::vector<ir::NodeId>, PodStatus> versions_;
  std::optional<PodStatus> cached_;
  std::optional<protocol::Request> request_;
  Shadow result_;
};

}  // namespace

Shadow shadow(const check::Trace& trace, Subject& subject) {
  return Shadowing(trace, subject).run();
}

}  // namespace podproof::difftest
