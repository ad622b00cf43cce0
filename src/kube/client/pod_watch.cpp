#include "kube/client/pod_watch.hpp"

#include <set>

#include "kube/client/watch.hpp"
#include "status/json_reader.hpp"

namespace podproof::client {
namespace {

/// Reads objects as pods. One that `Pod` cannot express is logged, and must not hide the others.
class PodReader final : public ObjectListener {
 public:
  PodReader(const Channel& channel, PodListener& listener)
      : channel_(channel), listener_(listener) {}

  void changed(std::string_view uid, std::string_view json) override {
    const status::Field object = status::parseObject(json, "pod");
    const status::Field metadata = object["metadata"];
    WatchedPod watched{.json = std::string(json)};
    try {
      watched.pod = status::readPod(object);
      metadata["annotations"].forEachMember([&](std::string_view key, const status::Field& value) {
        watched.annotations[std::string(key)] = value.text();
      });
    } catch (const JsonError& error) {
      channel_.log("passing over " + metadata["namespace"].text() + "/" + metadata["name"].text(),
                   error.what());
      return;
    }
    announced_.emplace(uid);
    listener_.changed(watched);
  }

  void removed(std::string_view uid) override {
    const std::string key(uid);
    if (announced_.erase(key) > 0) listener_.removed(key);
  }

  void listed() override { listener_.listed(); }

 private:
  const Channel& channel_;
  PodListener& listener_;
  std::set<std::string> announced_;
};

}  // namespace

void watchPods(Channel channel, const std::string& nodeName, PodListener& listener) {
  // Empty would select the pods that are not scheduled, and the rest is syntax of a selector.
  if (nodeName.empty() || nodeName.find_first_of(",=\\") != std::string::npos) {
    throw std::invalid_argument("KubeClient::watchPods: '" + nodeName + "' is not a node's name");
  }
  PodReader reader(channel, listener);
  watchCollection(channel,
                  {.path = "/api/v1/pods?fieldSelector=" + urlEncoded("spec.nodeName=" + nodeName),
                   .subject = "the pods of the node " + nodeName,
                   .wholeLists = true},
                  reader);
}

}  // namespace podproof::client
