#include "jobs/audit/auditor.hpp"

#include <list>
#include <unordered_map>

#include "jobs/audit/own_rules.hpp"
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
  explicit State(Options given) : options(std::move(given)), ownRules(options.ownRules) {}

  struct Entry {
    std::string key;
    PodMemory memory;
    bool removed = false;
    std::unique_ptr<OwnMemory> own;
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
  OwnRules ownRules;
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

Auditor::Auditor(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Auditor::~Auditor() = default;

std::vector<Finding> Auditor::observe(const kube::Event& event, const kube::TapeCursor* object) {
  State& state = *state_;
  const auto entry = state.entryFor(event);
  PodMemory& memory = entry->memory;
  const std::uint64_t version = event.versionNumber();
  if (version != 0 && version < memory.version) {
    ++state.staleEvents;
    return {};
  }
  // Without UIDs, a pod that is made again under its name must not inherit the old one's past.
  if (event.uid.empty() && entry->removed && !event.deletionTimestamp) {
    memory = {};
    entry->own.reset();
  }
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
  std::erase_if(step.findings,
                [&](const Finding& finding) { return state.options.ignored.has(finding.rule); });
  const bool isRelisted = version != 0 && version == memory.version;
  if (object != nullptr && !state.options.ownRules.empty() && !isRelisted)
    state.ownRules.check(step, *object, entry->own);
  memory = std::move(step.after);
  state.requeue(entry, seemsRemoved(event));
  return std::move(step.findings);
}

std::uint64_t Auditor::podsSeen() const { return state_->podsSeen; }
std::size_t Auditor::podsRemembered() const { return state_->index.size(); }
std::uint64_t Auditor::staleEvents() const { return state_->staleEvents; }

std::vector<const RuleInfo*> Auditor::rules() const {
  std::vector<const RuleInfo*> active;
  for (const RuleInfo& rule : ruleTable()) {
    if (!state_->options.ignored.has(rule.id)) active.push_back(&rule);
  }
  for (const RuleInfo& rule : state_->ownRules.table()) active.push_back(&rule);
  return active;
}

std::vector<Skipped> Auditor::skipped() const {
  std::vector<Skipped> starved;
  for (const RuleInfo* rule : rules()) {
    const bool comparesVersions = rule->needs == Needs::history || rule->id == Rule::readyConverges;
    if (comparesVersions && !state_->sawHistory) {
      starved.push_back(
          {rule, "each pod appears only once; a watch (kubectl get -w) shows changes"});
    } else if (rule->needs == Needs::clock && !state_->sawWriteTimes) {
      starved.push_back({rule,
                         "without managedFields (kubectl get --show-managed-fields) only the "
                         "times within a status could be used",
                         true});
    }
  }
  return starved;
}

}  // namespace podproof::audit
