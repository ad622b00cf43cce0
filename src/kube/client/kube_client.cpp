#include "podproof/kube_client.hpp"

#include "kube/client/pod_watch.hpp"
#include "kube/client/server.hpp"
#include "kube/client/writer.hpp"

namespace podproof {

struct KubeClient::Parts {
  explicit Parts(KubeOptions options) : server(std::move(options)) {}

  client::Server server;
  std::mutex writerMutex;
  client::Writer writer{server.newChannel()};
};

KubeClient::KubeClient(KubeOptions options) : parts_(std::make_unique<Parts>(std::move(options))) {}

KubeClient::~KubeClient() = default;

ApiReply KubeClient::send(const ApiRequest& request) {
  const std::lock_guard lock(parts_->writerMutex);
  return parts_->writer.send(request);
}

void KubeClient::watchPods(const std::string& nodeName, PodListener& listener) {
  client::watchPods(parts_->server.newChannel(), nodeName, listener);
}

void KubeClient::cancel() { parts_->server.cancel(); }

}  // namespace podproof
