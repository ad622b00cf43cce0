#include <doctest/doctest.h>

#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "builders.hpp"
#include "podproof/status_manager.hpp"

using namespace podproof;
using namespace podproof::test;

namespace {

/// An API server in memory, and a node whose informer is never behind. Names equal UIDs.
class Cluster : public ApiClient, public NodeView {
 public:
  std::function<void(const ApiRequest&)> beforeRequest = [](const ApiRequest&) {};

  Pod add(const std::string& uid, Pod pod = makePod()) {
    pod.metadata.name = pod.metadata.uid = uid;
    const std::lock_guard lock(mutex_);
    return pods_[uid] = pod;
  }

  ApiReply send(const ApiRequest& request) override {
    beforeRequest(request);
    const std::lock_guard lock(mutex_);
    const auto found = pods_.find(request.name);
    if (found == pods_.end()) return {ApiOutcome::notFound};
    changed_.notify_all();
    if (request.verb == ApiRequest::Verb::remove) {
      pods_.erase(found);
      return {ApiOutcome::ok};
    }
    if (request.verb == ApiRequest::Verb::patch) found->second.status = request.merged;
    return {ApiOutcome::ok, found->second};
  }

  std::optional<Pod> pod(const std::string& uid) override {
    const std::lock_guard lock(mutex_);
    return pods_.contains(uid) ? std::optional(pods_[uid]) : std::nullopt;
  }

  bool couldHaveRunningContainers(const std::string&) override { return false; }

  /// The limit only turns a hang into a failure.
  template <class Predicate>
  bool eventually(Predicate predicate) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::minutes(2), [&] { return predicate(pods_); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Pod> pods_;
};

struct Kubelet {
  Cluster cluster;
  StatusManager manager{cluster, cluster, [] { return at(7); }};

  void report(const Pod& pod, const RuntimeContainer& app) {
    manager.setStatus(pod, manager.generate(pod, runtimeOf(app), false));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Kubelet, "by hand, each pass tries once, and a client's exception is a failure") {
  int requests = 0;
  cluster.beforeRequest = [&](const ApiRequest&) {
    if (++requests == 1) throw std::runtime_error("connection refused");
  };
  report(cluster.add("a"), running());
  manager.sendChanges();
  CHECK(requests == 1);
  manager.sendChanges();
  CHECK(cluster.pod("a")->status == manager.status("a"));
  CHECK(cluster.pod("a")->status.startTime == at(7));
  manager.reconcile();
  CHECK(requests == 3);
  manager.removeOrphans({});
  CHECK_FALSE(manager.status("a"));
}

TEST_CASE_FIXTURE(Kubelet, "the cache is not locked during a request") {
  cluster.beforeRequest = [&](const ApiRequest&) { manager.setReadiness("a", "c1", false); };
  report(cluster.add("a"), running());
  manager.sendChanges();
  CHECK(holds(cluster.pod("a")->status, "Ready"));
  manager.sendChanges();
  CHECK_FALSE(holds(cluster.pod("a")->status, "Ready"));
}

TEST_CASE_FIXTURE(Kubelet, "the writer's periodic pass repairs drift") {
  report(cluster.add("a"), running());
  manager.sendChanges();
  cluster.add("a");
  CHECK_THROWS_AS(manager.start(std::chrono::seconds(0)), std::invalid_argument);
  manager.start(std::chrono::milliseconds(1));
  CHECK(cluster.eventually([](auto& pods) { return pods["a"].status.phase == Phase::running; }));
}

TEST_CASE_FIXTURE(Kubelet, "wake-ups alone deliver the last word of many workers") {
  manager.start(std::chrono::hours(1));
  {
    std::vector<std::jthread> workers;
    for (const std::string uid : {"a", "b", "c", "d"}) {
      workers.emplace_back([this, uid, pod = cluster.add(uid, deleted(makePod()))] {
        report(pod, running());
        for (int flip = 0; flip < 200; ++flip) {
          manager.setReadiness(uid, "c1", flip % 2 == 0);
          manager.setStartup(uid, "c1", flip % 3 == 0);
        }
        report(pod, exited(0));
        manager.terminate(pod);
      });
    }
    manager.stop();
    manager.start(std::chrono::hours(1));
  }
  CHECK(cluster.eventually([](auto& pods) { return pods.empty(); }));
  manager.stop();
  CHECK_FALSE(manager.status("a"));
}
