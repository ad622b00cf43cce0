#include "model/properties/properties.hpp"

namespace podproof::model {
namespace {

template <Phase Wanted>
Bool inPhase(const Config&, const State& s) {
  return s.api.status.phase == Wanted;
}

template <class Test>
Bool anyEntry(const State& s, Test test) {
  return anyOf(s.api.status.containers, test);
}

}  // namespace

std::vector<Property> witnesses() {
  const Standing witness = Standing::witness;
  return {
      {"can-run", witness, "The API shows Running.", inPhase<Phase::Running>},
      {"can-succeed", witness, "The API shows Succeeded.", inPhase<Phase::Succeeded>},
      {"can-fail", witness, "The API shows Failed.", inPhase<Phase::Failed>},
      {"can-be-ready", witness, "The API shows Ready.",
       [](const Config&, const State& s) { return s.api.status.isReady(); }},
      {"can-be-available", witness, "The controller counts the pod as available.",
       [](const Config&, const State& s) { return s.controller.countsAvailable; }},
      {"can-restart", witness, "A container is shown running again, with a last state.",
       [](const Config&, const State& s) {
         return anyEntry(s, [](auto& entry) {
           return entry.running() && entry.restarts != 0 && entry.last != Exit::none;
         });
       }},
      {"can-crash-loop", witness, "A container is shown in back-off after a restart.",
       [](const Config&, const State& s) {
         return anyEntry(s, [](auto& entry) {
           return entry.state == Shown::blocked && entry.restarts != 0 && entry.last == Exit::error;
         });
       }},
      {"can-be-evicted", witness, "The API shows the reason Evicted.",
       [](const Config&, const State& s) { return s.api.status.reason == Reason::Evicted; }},
      {"can-hold-terminal-phase", witness,
       "The kubelet publishes a terminal status, but holds its phase back.", nullptr,
       [](const Config&, const Transition& t) {
         const Status& cached = t.after.manager.cache.status;
         const Status& shown = t.after.api.status;
         return stays(t) && !ir::same(t.before.api.status.containers, shown.containers) &&
                ir::same(cached.containers, shown.containers) && cached.terminal() &&
                !shown.terminal();
       }},
      {"can-be-removed", witness, "The kubelet removes a deleted pod from the API.", nullptr,
       [](const Config&, const Transition& t) {
         return t.step.actor == actor::writer && t.before.api.present() && !t.after.api.present();
       }},
      {"can-recover-ready", witness,
       "The kubelet sets Ready again after the node controller cleared it.", nullptr,
       [](const Config& m, const Transition& t) {
         const Status& before = t.before.api.status;
         return !m.pod.readinessGate && before.containersReady == Condition::True &&
                !before.isReady() && t.after.api.status.isReady();
       }},
      {"can-meet-replacement", witness, "A patch is in flight while another pod takes the name.",
       [](const Config&, const State& s) {
         return s.api.replaced && s.manager.writer.awaiting == Request::patch;
       }},
  };
}

}  // namespace podproof::model
