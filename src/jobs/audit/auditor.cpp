#include "jobs/audit/auditor.hpp"

#include <list>
#include <unordered_map>

#include "jobs/audit/step.hpp"
#include "jobs/audit/stuck_ready.hpp"

namespace podproof::audit {
namespace {

/// A stream without event types never says that a pod is gone. Its last version has no grace left,
/// and can still show the finalizer whose removal ended it.
bool seemsRemoved(const kube::Event& event) {
  if (event.type == kube::EventType::deleted) return true;
  const bool typed =
      event.type == kube::EventType::added || event.type == kube::EventType::modified;
  return event.graceIsOver() && (event.finalizers.empty() || !typed);
}

}  // namespace

struct Auditor::State {
  struct Entry {
    std::string key;
    PodMemory memory;
    bool removed = false;
  };
  /// The pod that has been silent longest comes first.
  using Queue = std::list<Entry>;

  Queue::iterator entryFor(const kube::Event& event) {
    const std::string byName = event.uid.empty() ? event.namespaceName + "/" + event.name : "";
    const std::string& key = event.uid.empty() ? byName : event.uid;
    if (const auto known = index.find(key); known != index.end()) return known->second;
    const auto entry = live.insert(live.end(), {key});
    index.emplace(entry->key, entry);
    return entry;
  }

  void requeue(Queue::iterator entry, bool isRemoved) {
    Queue& queue = isRemoved ? removed : live;
    queue.splice(queue.end(), entry->removed ? removed : live, entry);
    entry->removed = isRemoved;
    if (queue.size() <= (isRemoved ? options.mostRemovedPods : options.mostLivePods)) return;
    stuckReady.forget(queue.front().key, queue.front().memory.nodeName);
    index.erase(queue.front().key);
    queue.pop_front();
  }

  Options options;
  Queue live;
  /// Kept for a while, because their versions can come again.
  Queue removed;
  std::unordered_map<std::string_view, Queue::iterator> index;
  StuckReady stuckReady;

  std::uint64_t podsSeen = 0;
  std::uint64_t staleEvents = 0;
  bool sawHistory = false;
  bool sawWriteTimes = false;
};

Auditor::Auditor(Options options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
}

Auditor::~Auditor() = default;

std::vector<Finding> Auditor::observe(const kube::Event& event) {
  State& state = *state_;
  const auto entry = state.entryFor(event);
  PodMemory& memory = entry->memory;
  const std::uint64_t version = event.versionNumber();
  if (version != 0 && version < memory.version) {
    ++state.staleEvents;
    return {};
  }
  // Without UIDs, a pod that is made again under its name must not inherit the old one's past.
  if (event.uid.empty() && entry->removed && !event.deletionTimestamp) memory = {};
  state.podsSeen += memory.seen ? 0 : 1;
  state.sawHistory |= memory.seen;
  state.sawWriteTimes |= event.writtenAt != 0;

  Step step(event, memory, state.options.cluster);
  for (const auto check : {checkPhase, checkExits, checkReruns, checkRestarts, checkRestartAll,
                           checkInit, checkReadiness, checkProgress, checkStarts, checkRequests,
                           checkResize, checkSandbox, checkGrace, checkHooks, checkFields}) {
    check(step);
  }
  state.stuckReady.observe(entry->key, step);
  memory = std::move(step.after);
  state.requeue(entry, seemsRemoved(event));

  std::erase_if(step.findings,
                [&](const Finding& finding) { return state.options.ignored.has(finding.rule); });
  return std::move(step.findings);
}

std::uint64_t Auditor::podsSeen() const { return state_->podsSeen; }
std::size_t Auditor::podsRemembered() const { return state_->index.size(); }
std::uint64_t Auditor::staleEvents() const { return state_->staleEvents; }

std::vector<Skipped> Auditor::skipped() const {
  std::vector<Skipped> rules;
  for (const RuleInfo& rule : ruleTable()) {
    if (state_->options.ignored.has(rule.id)) continue;
    const bool comparesVersions = rule.needs == Needs::history || rule.id == Rule::readyConverges;
    if (comparesVersions && !state_->sawHistory) {
      rules.push_back(
          {rule.id, "each pod appears only once; a watch (kubectl get -w) shows changes"});
    } else if (rule.needs == Needs::clock && !state_->sawWriteTimes) {
      rules.push_back({rule.id,
                       "without managedFields (kubectl get --show-managed-fields) only the "
                       "times within a status could be used",
                       true});
    }
  }
  return rules;
}

}  // namespace podproof::audit
