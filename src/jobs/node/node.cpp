#include "jobs/node/node.hpp"

#include <condition_variable>
#include <thread>
#include <utility>

#include <unordered_map>

#include "jobs/node/admission.hpp"
#include "kube/node_api/membership.hpp"
#include "kube/node_api/outbox.hpp"
#include "kube/node_api/pod_requests.hpp"
#include "kube/reader.hpp"
#include "podproof/pod_json.hpp"
#include "results/belief.hpp"
#include "support/error.hpp"

namespace podproof::node {
namespace {

/// How soon an interrupt is noticed.
constexpr std::chrono::milliseconds longestWait{100};

/// Work for the one thread that owns the pods.
class Inbox {
 public:
  void post(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(work));
    posted_.notify_one();
  }

  std::vector<std::function<void()>> takeBy(Clock::time_point time) {
    std::unique_lock lock(mutex_);
    posted_.wait_until(lock, time, [&] { return !waiting_.empty(); });
    return std::exchange(waiting_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<std::function<void()>> waiting_;
};

struct Listener : client::ObjectListener {
  void changed(std::string_view /*uid*/, std::string_view json) override { onChange(json); }
  void removed(std::string_view uid) override { onRemoval(uid); }

  std::function<void(std::string_view)> onChange;
  std::function<void(std::string_view)> onRemoval = [](std::string_view) {};
};

class Node {
 public:
  Node(const Options& options, client::Server& server, const model::Cluster& cluster)
      : options_(options), server_(server), admission_(options, cluster), outbox_(server) {}

  Summary run(const node_api::NodeInfo& info, const ir::Limits& limits) {
    threads_.emplace_back([this, info] { node_api::stayReady(server_.newChannel(), info); });
    watch(options_.name, [this](const std::string& json) { withPod(json, &Node::see); });
    if (options_.binding != Binding::none)
      watch("", [this](const std::string& json) { withPod(json, &Node::bind); });
    while (limits.expired() == ir::Cutoff::none) {
      const Clock::time_point soon = Clock::now() + longestWait;
      for (const auto& work :
           inbox_.takeBy(timers_.empty() ? soon : std::min(soon, timers_.begin()->first)))
        work();
      while (!timers_.empty() && timers_.begin()->first <= Clock::now())
        wake(timers_.extract(timers_.begin()).value().second);
    }
    server_.cancel();
    while (!pods_.empty()) remove(std::string(pods_.begin()->first));
    return summary_;
  }

 private:
  struct Place {
    Resident resident;
    int faultsLeft = 0;
    /// A request is under way, or its status is to stay for now.
    bool waits = false;
    Clock::time_point notBefore;
    /// The newest version, if it came meanwhile.
    std::string unseen;
  };

  void watch(const std::string& nodeName, const std::function<void(const std::string&)>& handle) {
    threads_.emplace_back([this, nodeName, handle] {
      Listener listener;
      listener.onChange = [&](std::string_view json) {
        inbox_.post([handle, text = std::string(json)] { handle(text); });
      };
      if (!nodeName.empty()) {
        listener.onRemoval = [&](std::string_view uid) {
          inbox_.post([this, key = std::string(uid)] { remove(key); });
        };
      }
      const std::string selector = client::urlEncoded("spec.nodeName=" + nodeName);
      client::watchObjects(server_.newChannel(), "/api/v1/pods?fieldSelector=" + selector,
                           listener);
    });
  }

  /// One pod that cannot be run must not stop the others.
  void withPod(const std::string& json, void (Node::*use)(const kube::Event&, const std::string&)) {
    std::string name = "a pod";
    try {
      kube::readEventsFromBytes("pod", json, [&](const kube::Event& pod) {
        name = pod.namespaceName + "/" + pod.name;
        (this->*use)(pod, json);
      });
    } catch (const InputError& error) {
      options_.log("passing over " + name + ": " + error.what());
    } catch (const JsonError& error) {
      options_.log("passing over " + name + ": " + error.what());
    }
  }

  void bind(const kube::Event& pod, const std::string& json) {
    if (pod.deletionTimestamp || !pod.schedulingGates.empty() || kube::isTerminal(pod.phase))
      return;
    if (options_.binding == Binding::asking) {
      node_api::Wishes wishes = node_api::readWishes(json);
      const std::string& host = wishes.nodeSelector["kubernetes.io/hostname"];
      const bool wantsAny = wishes.nodeSelector[node_api::simulatedLabel] == "true" ||
                            wishes.schedulerName == "podproof";
      if (host.empty() ? !wantsAny : host != options_.name) return;
    }
    send(node_api::binding({pod.name, pod.namespaceName, pod.uid}, options_.name), "");
  }

  void see(const kube::Event& pod, const std::string& json) {
    if (pod.nodeName != options_.name) return;
    auto found = pods_.find(pod.uid);
    if (found == pods_.end()) {
      int faults = options_.faultsOfAPod;
      Resident resident = admission_.admit(pod, json, faults);
      found = pods_.emplace(pod.uid, Place{std::move(resident), faults}).first;
      ++summary_.pods;
    }
    Place& place = found->second;
    // Until the request is answered, its own change cannot be told from a client's.
    if (place.waits) {
      place.unseen = json;
      return;
    }
    Life& life = place.resident.life();
    if (place.resident.see(pod)) admission_.wander(life, place.faultsLeft);
    timers_.emplace(Clock::now(), pod.uid);
    life.rescript(Admission::scriptsOf(life.machine(), pod, json));
  }

  void wake(const std::string& uid) {
    const auto found = pods_.find(uid);
    if (found == pods_.end() || found->second.waits) return;
    Place& place = found->second;
    const Clock::time_point now = Clock::now();
    if (now < place.notBefore) return void(timers_.emplace(place.notBefore, uid));
    const bool isRare = place.resident.life().followsPlan();
    const auto time = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    if (std::optional<client::HttpRequest> request = place.resident.nextRequest(now, time)) {
      place.waits = true;
      if (isRare)
        place.notBefore = now + std::chrono::duration_cast<Clock::duration>(options_.pause);
      send(std::move(*request), uid);
    } else if (const std::optional<Clock::time_point> next = place.resident.nextEvent()) {
      timers_.emplace(*next, uid);
    }
  }

  void send(client::HttpRequest request, const std::string& uid) {
    const std::string subject = request.method + " " + request.path;
    outbox_.send(std::move(request), [this, uid, subject](const node_api::Delivery& delivery) {
      inbox_.post([this, uid, subject, delivery] { delivered(uid, subject, delivery); });
    });
  }

  void delivered(const std::string& uid, const std::string& subject,
                 const node_api::Delivery& delivery) {
    ++summary_.requests;
    if (!delivery.refusal.empty()) {
      ++summary_.refused;
      options_.log(subject + " was refused: " + delivery.refusal);
    }
    const auto found = pods_.find(uid);
    if (found == pods_.end()) return;
    Place& place = found->second;
    place.waits = false;
    place.resident.requestDone(delivery.version);
    if (!place.unseen.empty()) withPod(std::exchange(place.unseen, {}), &Node::see);
    timers_.emplace(Clock::now(), uid);
  }

  void remove(const std::string& uid) {
    auto entry = pods_.extract(uid);
    if (entry.empty() || !options_.save) return;
    Resident& resident = entry.mapped().resident;
    options_.save(
        resident.metadata(),
        {options_.name, &check::anyRun(), resident.life().sharedModel(), {resident.life().path()}});
  }

  const Options& options_;
  client::Server& server_;
  Admission admission_;
  std::unordered_map<std::string, Place> pods_;
  std::set<std::pair<Clock::time_point, std::string>> timers_;
  Summary summary_;
  Inbox inbox_;
  // The outbox ends first, which cancels the threads.
  std::vector<std::jthread> threads_;
  node_api::Outbox outbox_;
};

}  // namespace

Summary run(const Options& options, const ir::Limits& limits) try {
  client::Server server(options.access);
  client::Channel channel = server.newChannel();
  const model::Cluster cluster = options.cluster(node_api::serverRelease(channel));
  Node node(options, server, cluster);
  const node_api::NodeInfo info{options.name, cluster.kubelet().name(), nodeAddress};
  node_api::join(channel, info);
  options.joined(cluster);
  return node.run(info, limits);
} catch (const KubeconfigError& error) {
  throw InputError(error.what());
}

}  // namespace podproof::node
