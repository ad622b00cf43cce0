// From the runtime's records to a container's entry in the status.
#include "model/kubelet/kubelet_pods.hpp"

namespace podproof::model {
namespace {

void terminateWith(ContainerStatus& entry, const Sym<Exit>& exit) {
  entry.state = Shown::terminated;
  entry.exit = exit;
}

ContainerStatus withoutRecord(const Config& m, const ContainerStatus& old, const Bool& deleted) {
  ContainerStatus entry;
  entry.state = Shown::creating;
  entry.restarts = old.restarts;
  entry.last = old.last;
  when(old.terminated() && m.has(Switch::keepTerminatedEntry), [&] { entry = old; });

  const Bool infers =
      m.has(Switch::inferExitAlways) || (m.has(Switch::inferExitWhenDeleted) && deleted);
  when(infers && old.running() && old.last == Exit::none, [&] {
    entry.last = Exit::lost;
    when(!deleted, [&] { entry.restarts = incremented(old.restarts, m.countLimit()); });
  });
  return entry;
}

ContainerStatus fromRecord(const Config& m, const ContainerStatus& old, const Record& record) {
  ContainerStatus entry;
  entry.state = Shown::created;
  entry.last = record.previous;
  entry.restarts = record.restarts;
  entry.instance = record.instance;
  when(record.running(), [&] { entry.state = Shown::running; })
      .orWhen(record.exited(), [&] { terminateWith(entry, record.exit); })
      .orWhen(record.state == Recorded::created && !m.has(Switch::createdIsWaiting),
              [&] { terminateWith(entry, Exit::invented); })
      .orWhen(
          record.state == Recorded::unknown && old.running() && m.has(Switch::unknownBecomes137),
          [&] {
            terminateWith(entry, Exit::lost);
            entry.restarts = incremented(old.restarts, m.countLimit());
          });
  return entry;
}

Bool sameInstance(std::size_t i, const Generation& input) {
  return input.previous.containers[i].instance == input.runtime.containers[i].instance;
}

Bool noResult(const Sym<Probed>& probed) { return probed.in(Probed::noWorker, Probed::awaited); }

Bool isStarted(const Config& m, std::size_t i, const Generation& input) {
  const Sym<Probed>& probed = input.views[i].startup;
  // With no worker it is taken to have no probe, though a restarted kubelet has none at first.
  const Bool unprobed = m.has(Switch::flagsFollowInstance) ? m.pod.containers[i].startup.empty()
                                                           : probed == Probed::noWorker;
  return probed == Probed::passed || unprobed || (noResult(probed) && carriedStarted(m, i, input));
}

Bool isReady(const Config& m, std::size_t i, const Generation& input) {
  const Sym<Probed>& probed = input.views[i].readiness;
  if (m.pod.containers[i].readiness.empty()) return true;
  const Bool carriesOver =
      m.has(Switch::keepReadyOnRestart) && input.runtime.containers[i].predatesKubelet;
  const Bool presumed = m.has(Switch::flagsFollowInstance)
                            ? sameInstance(i, input) && input.previous.containers[i].ready
                            : pick(carriesOver, input.pod.ready, probed == Probed::noWorker);
  return probed == Probed::passed || (noResult(probed) && presumed);
}

/// The prober's UpdatePodStatus.
void setFlags(const Config& m, std::size_t i, const Generation& input, ContainerStatus& entry) {
  entry.started = entry.running() && isStarted(m, i, input);
  if (m.role(i) == Role::init) {
    entry.ready = entry.ready || isZero(entry.exit);
  } else {
    when(entry.started, [&] { entry.ready = isReady(m, i, input); });
  }
}

}  // namespace

Bool carriedStarted(const Config& m, std::size_t i, const Generation& input) {
  return m.has(Switch::keepReadyOnRestart) && input.previous.containers[i].started &&
         implies(m.has(Switch::flagsFollowInstance), sameInstance(i, input));
}

ContainerStatus convertContainer(const Config& m, std::size_t i, const Generation& input) {
  const ContainerStatus& old = input.previous.containers[i];
  const Record& record = input.runtime.containers[i];
  ContainerStatus entry = withoutRecord(m, old, input.pod.deleted);
  when(record.exists(), [&] { entry = fromRecord(m, old, record); });

  const Bool initSucceeded = m.role(i) != Role::app && record.exited() && isZero(record.exit);
  const Bool appCreated = anyOf(m.apps(), [&](std::size_t app) {
    return !input.runtime.containers[app].state.in(Recorded::none, Recorded::unknown);
  });
  const bool infersSuccess = m.has(Switch::inferInitSuccess) && m.role(i) == Role::init;
  when(infersSuccess && !record.exists() && appCreated && entry.waiting(),
       [&] { terminateWith(entry, Exit::success); })
      .orWhen(input.views[i].startBlocked && !initSucceeded &&
                  shouldStart(m, i, record, input.pod.deleted),
              [&] {
                entry.last = entry.code();
                entry.state = Shown::blocked;
                entry.exit = Exit::none;
              });
  // An init container does run again in a new sandbox, but a status that shows it would be dropped.
  const Bool refused =
      m.has(Switch::finishedStaysFinished) && mustStayTerminated(m, i, old) && !entry.terminated();
  when(refused || (staysFinished(m, i, old) && !record.exited()), [&] { entry = old; });
  setFlags(m, i, input, entry);
  return entry;
}

}  // namespace podproof::model
