// Lets tests use a KubeClient. The arguments are its options, as KEY=VALUE. Each line of input is a
// command with tabs between its fields, and is answered with a line or more.
#include <future>
#include <iostream>
#include <podproof/kube_client.hpp>
#include <podproof/pod_json.hpp>
#include <sstream>

using namespace podproof;

namespace {

void say(const std::string& line) { std::printf("%s\n", line.c_str()); }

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

KubeOptions optionsFrom(const std::vector<std::string>& arguments) {
  KubeOptions options{.log = [](const std::string& line) { std::cerr << line + "\n"; }};
  for (const std::string& argument : arguments) {
    const std::string key = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(key.size() + 1);
    if (key == "kubeconfig") options.kubeconfig = value;
    if (key == "context") options.context = value;
    if (key == "attempts") options.attempts = std::stoi(value);
    if (key == "timeout") options.timeout = std::chrono::milliseconds(std::stoi(value));
    if (key == "first") options.firstBackoff = std::chrono::milliseconds(std::stoi(value));
    if (key == "longest") options.maxBackoff = std::chrono::milliseconds(std::stoi(value));
  }
  return options;
}

/// VERB NAMESPACE NAME [UID [VERSION FETCHED MERGED]]
void send(KubeClient& client, const std::vector<std::string>& fields) {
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

void obey(KubeClient& client, const std::string& line) try {
  std::vector<std::string> fields(7);
  std::istringstream input(line);
  for (std::string& field : fields) std::getline(input, field, '\t');
  if (fields[0] != "watch") return send(client, fields);
  Printer printer;
  client.watchPods(fields[1], printer);
} catch (const std::exception& error) {
  say(std::string("thrown\t") + error.what());
}

}  // namespace

int main(int count, char** arguments) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  KubeClient client(optionsFrom({arguments + 1, arguments + count}));
  // A command that starts with & runs beside the others, until the input ends.
  std::vector<std::future<void>> background;
  for (std::string line; std::getline(std::cin, line);) {
    if (!line.starts_with('&')) {
      obey(client, line);
      continue;
    }
    background.push_back(std::async(std::launch::async, obey, std::ref(client), line.substr(1)));
  }
  client.cancel();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
