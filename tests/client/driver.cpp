// Lets tests use a KubeClient, through the public headers alone.
#include "driver.hpp"

#include <podproof/pod_json.hpp>

using namespace podproof;

namespace {

class Printer : public PodListener {
  void changed(const WatchedPod& watched) override {
    if (watched.pod.metadata.name == "throw") throw JsonError("from the listener");
    std::string line = "changed\t" + printPod(watched.pod) + "\t" + watched.json;
    for (const auto& [key, value] : watched.annotations) {
      line.append("\t").append(key).append("=").append(value);
    }
    say(line);
  }
  void removed(const std::string& uid) override { say("removed\t" + uid); }
  void listed() override { say("listed"); }
};

/// VERB NAMESPACE NAME [UID [VERSION FETCHED MERGED]]
void send(KubeClient& client, const Fields& fields) {
  ApiRequest request{.namespaceName = fields[1],
                     .name = fields[2],
                     .uid = fields[3],
                     .resourceVersion = fields[4]};
  if (fields[0] == "delete") request.verb = ApiRequest::Verb::remove;
  if (fields[0] == "patch") {
    request.verb = ApiRequest::Verb::patch;
    request.fetched = parsePodStatus(fields[5]);
    request.merged = parsePodStatus(fields[6]);
  }
  const ApiReply reply = client.send(request);
  const std::vector<std::string> outcomes{"ok", "notFound", "conflict", "error"};
  say(outcomes[static_cast<std::size_t>(reply.outcome)] +
      (reply.pod ? "\t" + printPod(*reply.pod) : ""));
}

void obey(KubeClient& client, const Fields& fields) {
  if (fields[0] != "watch") return send(client, fields);
  Printer printer;
  client.watchPods(fields[1], printer);
}

}  // namespace

int main(int count, char** arguments) try {
  KubeClient client(optionsFrom({arguments + 1, arguments + count}));
  obeyInput([&](const Fields& fields) { obey(client, fields); }, [&] { client.cancel(); });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
