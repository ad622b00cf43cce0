#include <atomic>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "podproof/status_manager.hpp"

namespace podproof {

class StatusManager::Shell {
 public:
  enum class Pass : std::uint8_t { changes, full };

  Shell(ApiClient& api, NodeView& node, Clock clock)
      : api_(api), node_(node), clock_(std::move(clock)) {}

  NodeView& node() { return node_; }

  /// Runs `work(core, now)` under the lock.
  template <class Work>
  auto withCore(Work work) {
    const Time now = clock_();
    const std::lock_guard lock(coreMutex_);
    return work(core_, now);
  }

  /// As `withCore`, and wakes the writer if `work` returns true.
  template <class Work>
  bool update(Work work) {
    const bool changed = withCore(work);
    if (changed) raise(wakeUpPending_);
    return changed;
  }

  void start(std::chrono::milliseconds period) {
    const std::lock_guard lock(threadMutex_);
    if (!writer_.joinable()) writer_ = std::thread([this, period] { write(period); });
  }

  void stop() {
    const std::lock_guard lock(threadMutex_);
    if (!writer_.joinable()) return;
    raise(stopping_);
    writer_.join();
    stopping_ = false;
  }

  void run(Pass pass, const std::atomic<bool>& abandoned = false) {
    const std::lock_guard lock(passMutex_);
    for (const std::string& uid : withCore([](StatusCore&core, Time) { return core.uids(); })) {
      if (abandoned) return;
      send(uid, pass);
    }
  }

 private:
  void raise(std::atomic<bool>& flag) {
    const std::lock_guard lock(signalMutex_);
    flag = true;
    signal_.notify_one();
  }

  void write(std::chrono::milliseconds period) {
    using Steady = std::chrono::steady_clock;
    auto nextFullPass = Steady::now() + period;
    while (!stopping_) {
      // Cleared first, so that a change during the pass leads to another.
      wakeUpPending_ = false;
      const bool full = Steady::now() >= nextFullPass;
      run(full ? Pass::full : Pass::changes, stopping_);
      if (full) nextFullPass = Steady::now() + period;
      std::unique_lock lock(signalMutex_);
      signal_.wait_until(lock, nextFullPass, [this] { return stopping_ || wakeUpPending_; });
    }
  }

  void send(const std::string& uid, Pass pass) {
    const std::optional<Pod> pod = pass == Pass::full ? node_.pod(uid) : std::nullopt;
    // Read before the snapshot: if it is false by now, the snapshot has the containers' exits.
    const bool couldRun = node_.couldHaveRunningContainers(uid);
    auto request = withCore([&](StatusCore& core, Time) {
      return pod ? core.periodic(uid, &*pod, couldRun) : core.wake(uid, couldRun);
    });
    while (request) {
      const ApiReply answer = ask(*request);
      request = withCore([&](StatusCore& core, Time now) {
        return core.reply(uid, answer.outcome, answer.pod ? &*answer.pod : nullptr, now);
      });
    }
  }

  /// Whatever the client does, the core gets a reply; else the pod's send would never end.
  ApiReply ask(const ApiRequest& request) {
    try {
      ApiReply answer = api_.send(request);
      const bool lacksPod = !answer.pod && request.verb != ApiRequest::Verb::remove;
      if (answer.outcome == ApiOutcome::ok && lacksPod) answer.outcome = ApiOutcome::error;
      return answer;
    } catch (...) {
      return {.outcome = ApiOutcome::error};
    }
  }

  ApiClient& api_;
  NodeView& node_;
  const Clock clock_;

  std::mutex coreMutex_;
  StatusCore core_;

  /// One pass at a time: a second would skip the pods in flight and so lose their changes.
  std::mutex passMutex_;

  std::mutex signalMutex_;
  std::condition_variable signal_;
  std::atomic<bool> wakeUpPending_ = false;
  std::atomic<bool> stopping_ = false;

  std::mutex threadMutex_;
  std::thread writer_;
};

Time StatusManager::systemTime() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

StatusManager::StatusManager(ApiClient& api, NodeView& node, Clock clock)
    : shell_(std::make_unique<Shell>(api, node, std::move(clock))) {}

StatusManager::~StatusManager() { stop(); }

PodStatus StatusManager::generate(const Pod& pod, const RuntimeStatus& runtime,
                                  bool podIsTerminal) const {
  return shell_->withCore(
      [&](StatusCore& core, Time now) { return core.generate(pod, runtime, podIsTerminal, now); });
}

bool StatusManager::setStatus(const Pod& pod, PodStatus status) {
  return shell_->update(
      [&](StatusCore& core, Time now) { return core.setStatus(pod, std::move(status), now); });
}

bool StatusManager::setReadiness(const std::string& uid, const std::string& containerID,
                                 bool ready) {
  std::optional<Pod> pod = shell_->node().pod(uid);
  if (!pod) return false;
  pod->metadata.uid = uid;  // a mirror pod has its own
  return shell_->update(
      [&](StatusCore& core, Time now) { return core.setReadiness(*pod, containerID, ready, now); });
}

bool StatusManager::setStartup(const std::string& uid, const std::string& containerID,
                               bool started) {
  std::optional<Pod> pod = shell_->node().pod(uid);
  if (!pod) return false;
  pod->metadata.uid = uid;
  return shell_->update(
      [&](StatusCore& core, Time now) { return core.setStartup(*pod, containerID, started, now); });
}

bool StatusManager::terminate(const Pod& pod) {
  return shell_->update([&](StatusCore& core, Time now) { return core.terminate(pod, now); });
}

void StatusManager::removeOrphans(const std::vector<std::string>& keep) {
  shell_->withCore([&](StatusCore& core, Time) { core.removeOrphans(keep); });
}

std::optional<PodStatus> StatusManager::status(const std::string& uid) const {
  return shell_->withCore([&](StatusCore& core, Time) {
    const PodStatus* cached = core.status(uid);
    return cached ? std::optional(*cached) : std::nullopt;
  });
}

void StatusManager::start(std::chrono::milliseconds period) {
  if (period.count() <= 0) {
    throw std::invalid_argument("StatusManager::start: the period must be positive");
  }
  shell_->start(period);
}

void StatusManager::stop() { shell_->stop(); }

void StatusManager::sendChanges() { shell_->run(Shell::Pass::changes); }

void StatusManager::reconcile() { shell_->run(Shell::Pass::full); }

}  // namespace podproof
