#include "kube/client/watch.hpp"

#include <optional>
#include <set>

#include "status/json.hpp"

namespace podproof::client {
namespace {

using status::Field;

/// The server ends each watch after this, so that one that has gone silent is noticed.
constexpr std::chrono::seconds watchLength{300};

/// A pod's object. One that `Pod` cannot express has no `watched`, but still exists.
struct Seen {
  std::string uid;
  std::string version;
  std::optional<WatchedPod> watched;
};

class Watch {
 public:
  Watch(Channel channel, const std::string& nodeName, PodListener& listener)
      : channel_(std::move(channel)),
        subject_("pods of the node " + nodeName),
        path_("/api/v1/pods?fieldSelector=" + urlEncoded("spec.nodeName=" + nodeName)),
        listener_(listener) {}

  void run() {
    while (channel_.awaitTurn()) {
      const bool listing = version_.empty();
      const std::optional<Failure> failure = listing ? list() : follow();
      if (listing && !failure) continue;
      // Also after a clean end: a server that hangs up at once must not be asked in a tight loop.
      channel_.backoff.failed(Steady::now(), failure.value_or(Failure{}).retryAfter);
      if (!failure) continue;
      if (failure->versionIsUnusable) version_.clear();
      channel_.log((listing ? "listing the " : "watching the ") + subject_, failure->description);
    }
  }

 private:
  Seen read(const Field& object) const {
    const Field field(object.source().named("pod"));
    const Field metadata = field["metadata"];
    Seen seen{metadata["uid"].required().text(), metadata["resourceVersion"].required().text()};
    try {
      WatchedPod watched{.pod = status::readPod(field), .json = object.source().json()};
      metadata["annotations"].forEachMember([&](std::string_view key, const Field& value) {
        watched.annotations[std::string(key)] = value.text();
      });
      seen.watched = std::move(watched);
    } catch (const JsonError& error) {
      // One such pod must not hide the others.
      channel_.log("passing over " + metadata["namespace"].text() + "/" + metadata["name"].text(),
                   error.what());
    }
    return seen;
  }

  /// Appends a page to `pods`, and returns its `continue` token and its version.
  std::pair<std::string, std::string> readPage(const std::string& body,
                                               std::vector<Seen>& pods) const {
    const Field list = status::parseObject(body, "list");
    // Anything else has no items either, and would remove every pod.
    if (list["kind"].text() != "PodList") list["kind"].fail("expected PodList");
    for (const Field& item : list["items"].items()) pods.push_back(read(item));
    const Field version = list["metadata"]["resourceVersion"];
    if (version.text().empty()) version.fail("missing");
    return {list["metadata"]["continue"].text(), version.text()};
  }

  // With no resourceVersion, so that a lagging cache cannot take the pods back in time.
  std::optional<Failure> list() {
    std::vector<Seen> pods;
    std::string next;
    std::string version;
    do {
      const HttpResponse response = channel_.connection.perform(
          {.path = path_ + "&limit=500" + (next.empty() ? "" : "&continue=" + urlEncoded(next)),
           .timeout = channel_.options.timeout});
      if (response.code != 200) return failureOf(response);
      try {
        std::tie(next, version) = readPage(response.body, pods);
      } catch (const JsonError& error) {
        return failureOf(error);
      }
    } while (!next.empty());

    std::set<std::string> vanished;
    for (const auto& known : announced_) vanished.insert(known.first);
    for (const Seen& pod : pods) vanished.erase(pod.uid);
    for (const std::string& uid : vanished) withdraw(uid);
    for (const Seen& pod : pods) announce(pod);
    listener_.listed();
    version_ = version;
    return {};
  }

  std::optional<Failure> follow() {
    std::optional<Failure> failure;
    const HttpResponse response = channel_.connection.perform(
        {.path = path_ + "&watch=true&allowWatchBookmarks=true&timeoutSeconds=" +
                 std::to_string(watchLength.count()) + "&resourceVersion=" + urlEncoded(version_),
         .timeout = watchLength + channel_.options.timeout,
         .onLine = [&](std::string_view line) {
           failure = handle(line);
           return !failure && !channel_.cancellation.requested();
         }});
    return response.code == 200 ? failure : failureOf(response);
  }

  std::optional<Failure> handle(std::string_view line) {
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) return {};
    std::string type;
    Seen seen;
    try {
      const Field event = status::parseObject(line, "event");
      const Field object = event["object"].required();
      type = event["type"].text();
      if (type == "ERROR") return failureOf(object);
      if (type == "BOOKMARK") {
        seen.version = object["metadata"]["resourceVersion"].required().text();
      } else if (type == "ADDED" || type == "MODIFIED" || type == "DELETED") {
        seen = read(object);
      } else {
        event["type"].fail("not one that a watch has");
      }
    } catch (const JsonError& error) {
      Failure failure = failureOf(error);
      failure.versionIsUnusable = true;  // to resume would be to meet the same event again
      return failure;
    }
    if (type == "DELETED") {
      withdraw(seen.uid);
    } else {
      announce(seen);
    }
    version_ = seen.version;
    channel_.backoff.reset();
    return {};
  }

  void announce(const Seen& pod) {
    if (!pod.watched || std::exchange(announced_[pod.uid], pod.version) == pod.version) return;
    listener_.changed(*pod.watched);
  }

  void withdraw(const std::string& uid) {
    if (announced_.erase(uid) > 0) listener_.removed(uid);
  }

  Channel channel_;
  const std::string subject_;
  const std::string path_;
  PodListener& listener_;
  /// Where to resume. Empty if a list is needed.
  std::string version_;
  /// The version that the listener has, by UID.
  std::map<std::string, std::string> announced_;
};

}  // namespace

void watchPods(Channel channel, const std::string& nodeName, PodListener& listener) {
  // Empty would select the pods that are not scheduled, and the rest is syntax of a selector.
  if (nodeName.empty() || nodeName.find_first_of(",=\\") != std::string::npos) {
    throw std::invalid_argument("KubeClient::watchPods: '" + nodeName + "' is not a node's name");
  }
  Watch(std::move(channel), nodeName, listener).run();
}

}  // namespace podproof::client
