#include "kube/client/watch.hpp"

#include <optional>

#include "kube/client/failure.hpp"
#include "status/json_reader.hpp"

namespace podproof::client {
namespace {

using status::Field;

/// The server ends each watch after this, so that one that has gone silent is noticed.
constexpr std::chrono::seconds watchLength{300};

struct Seen {
  /// With its namespace.
  std::string name;
  std::string uid;
  std::string version;
  std::string json;
};

Seen readSeen(const Field& object) {
  const Field metadata = object["metadata"];
  const std::string uid = metadata["uid"].required().text();
  return {metadata["namespace"].text() + "/" + metadata["name"].text(uid), uid,
          metadata["resourceVersion"].required().text(), object.source().json()};
}

/// Appends a page to `objects`, and returns its `continue` token and its version.
std::pair<std::string, std::string> readPage(const std::string& body, std::vector<Seen>& objects) {
  const Field list = status::parseObject(body, "list");
  // Anything else has no items either, and would remove every object.
  if (!list["kind"].text().ends_with("List")) list["kind"].fail("expected a list, as PodList is");
  list["items"].forEachItem([&](const Field& item) { objects.push_back(readSeen(item)); });
  const Field version = list["metadata"]["resourceVersion"];
  if (version.text().empty()) version.fail("missing");
  return {list["metadata"]["continue"].text(), version.text()};
}

class Watch {
 public:
  Watch(Channel& channel, const Collection& collection, ObjectListener& listener)
      : channel_(channel),
        collection_(collection),
        path_(collection.path + (collection.path.find('?') == std::string::npos ? "?" : "&")),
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
      channel_.log((listing ? "listing " : "watching ") + collection_.subject,
                   failure->description);
    }
  }

 private:
  struct Announced {
    std::string uid;
    std::string version;
    /// The last list that had it.
    std::uint64_t list = 0;
  };

  // With no resourceVersion, so that a lagging cache cannot take the objects back in time.
  std::optional<Failure> list() {
    ++lists_;
    std::vector<Seen> held;
    std::string next;
    std::string version;
    do {
      if (!collection_.wholeLists) {
        for (const Seen& object : std::exchange(held, {})) announce(object);
      }
      const HttpResponse response = channel_.perform(
          {.path = path_ + "limit=500" + (next.empty() ? "" : "&continue=" + urlEncoded(next))});
      if (response.code != 200) return failureOf(response);
      try {
        std::tie(next, version) = readPage(response.body, held);
      } catch (const JsonError& error) {
        return failureOf(error);
      }
    } while (!next.empty());

    withdrawUnlisted(held);
    for (const Seen& object : held) announce(object);
    listener_.listed();
    version_ = version;
    return {};
  }

  std::optional<Failure> follow() {
    std::optional<Failure> failure;
    const HttpResponse response = channel_.perform(
        {.path = path_ + "watch=true&allowWatchBookmarks=true&timeoutSeconds=" +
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
        seen = readSeen(object);
      } else {
        event["type"].fail("not one that a watch has");
      }
    } catch (const JsonError& error) {
      Failure failure = failureOf(error);
      failure.versionIsUnusable = true;  // to resume would be to meet the same event again
      return failure;
    }
    if (type == "DELETED") {
      withdraw(seen);
    } else if (type != "BOOKMARK") {
      announce(seen);
    }
    version_ = seen.version;
    channel_.backoff.reset();
    return {};
  }

  void announce(const Seen& object) {
    const Announced before =
        std::exchange(announced_[object.name], {object.uid, object.version, lists_});
    if (before.uid == object.uid && before.version == object.version) return;
    if (before.uid != object.uid && !before.uid.empty()) listener_.removed(before.uid);
    listener_.changed(object.uid, object.json);
  }

  void withdraw(const Seen& object) {
    if (!find(object)) return;
    announced_.erase(object.name);
    listener_.removed(object.uid);
  }

  /// `held` is the part of the list that has not been announced.
  void withdrawUnlisted(const std::vector<Seen>& held) {
    for (const Seen& object : held) {
      if (Announced* known = find(object)) known->list = lists_;
    }
    for (auto known = announced_.begin(); known != announced_.end();) {
      const auto each = known++;
      if (each->second.list != lists_) listener_.removed(announced_.extract(each).mapped().uid);
    }
  }

  Announced* find(const Seen& object) {
    const auto known = announced_.find(object.name);
    return known != announced_.end() && known->second.uid == object.uid ? &known->second : nullptr;
  }

  Channel& channel_;
  const Collection& collection_;
  /// Ready for one more parameter.
  const std::string path_;
  ObjectListener& listener_;
  /// Where to resume. Empty if a list is needed.
  std::string version_;
  std::uint64_t lists_ = 0;
  /// What the listener has, by name.
  std::map<std::string, Announced> announced_;
};

}  // namespace

void watchCollection(Channel& channel, const Collection& collection, ObjectListener& listener) {
  Watch(channel, collection, listener).run();
}

}  // namespace podproof::client
