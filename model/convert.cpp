// From the runtime's records to a container's entry in the status.
#include "model/rules.hpp"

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

/// The prober's UpdatePodStatus.
void setFlags(const Config& m, std::size_t i, const Generation& input, ContainerStatus& entry) {
  const ContainerView& view = input.views[i];
  const bool carriesOver = m.has(Switch::keepReadyOnRestart);
  const Bool noStartupResult = view.startup.in(Probed::noWorker, Probed::awaited);
  entry.started =
      entry.running() && (view.startup.in(Probed::passed, Probed::noWorker) ||
                          (carriesOver && noStartupResult && input.previous.containers[i].started));
  if (m.role(i) == Role::init) {
    entry.ready = entry.ready || isZero(entry.exit);
    return;
  }
  when(entry.started, [&] {
    entry.ready = view.readiness.in(Probed::passed, Probed::noWorker);
    const bool probed = !m.pod.containers[i].readiness.empty();
    when(carriesOver && probed && input.runtime.containers[i].predatesKubelet &&
             view.readiness != Probed::passed,
         [&] {
           entry.ready = view.readiness.in(Probed::noWorker, Probed::awaited) && input.pod.ready;
         });
  });
}

}  // namespace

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
  when(staysFinished(m, i, old) && !record.exited(), [&] { entry = old; });
  setFlags(m, i, input, entry);
  return entry;
}

}  // namespace podproof::model
