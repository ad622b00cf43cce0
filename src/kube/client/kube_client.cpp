#include "podproof/kube_client.hpp"

#include "kube/client/kubeconfig.hpp"
#include "kube/client/watch.hpp"
#include "kube/client/writer.hpp"

namespace podproof {
namespace {

KubeOptions checked(KubeOptions options) {
  const auto require = [](bool met, const char* rule) {
    if (!met) throw std::invalid_argument(std::string("KubeOptions: ") + rule);
  };
  constexpr std::chrono::hours day{24};
  require(options.timeout.count() > 0 && options.timeout <= day,
          "timeout must be positive, and at most a day");
  require(options.attempts > 0, "attempts must be positive");
  require(options.firstBackoff.count() > 0, "firstBackoff must be positive");
  require(options.maxBackoff >= options.firstBackoff && options.maxBackoff <= day,
          "maxBackoff must be at least firstBackoff, and at most a day");
  return options;
}

}  // namespace

struct KubeClient::Parts {
  explicit Parts(KubeOptions given) : options(checked(std::move(given))) {}

  client::Channel newChannel() const { return {access, options, cancellation}; }

  const KubeOptions options;
  const client::Access access = client::readKubeconfig(options.kubeconfig, options.context);
  client::Cancellation cancellation;
  std::mutex writerMutex;
  client::Writer writer{newChannel()};
};

KubeClient::KubeClient(KubeOptions options) {
  client::initializeCurl();
  parts_ = std::make_unique<Parts>(std::move(options));
}

KubeClient::~KubeClient() = default;

ApiReply KubeClient::send(const ApiRequest& request) {
  const std::lock_guard lock(parts_->writerMutex);
  return parts_->writer.send(request);
}

void KubeClient::watchPods(const std::string& nodeName, PodListener& listener) {
  client::watchPods(parts_->newChannel(), nodeName, listener);
}

void KubeClient::cancel() { parts_->cancellation.request(); }

}  // namespace podproof
