// A node agent with a simulated runtime. It reports the status of the pods that are bound to a
// node.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <future>

#include "agent.hpp"

namespace {

using namespace std::chrono_literals;

constexpr const char* usage = "usage: node-agent --node NAME [--kubeconfig FILE] [--context NAME]";

std::atomic<bool> interrupted = false;

void say(const std::string& line) { std::fprintf(stderr, "node-agent: %s\n", line.c_str()); }

struct Arguments {
  std::string node;
  podproof::KubeOptions options;
};

Arguments parseArguments(int count, char** words) {
  Arguments arguments;
  const std::map<std::string, std::string*> values{{"--node", &arguments.node},
                                                   {"--kubeconfig", &arguments.options.kubeconfig},
                                                   {"--context", &arguments.options.context}};
  for (int i = 1; i < count; i += 2) {
    const std::string name = words[i];
    if (!values.contains(name))
      throw std::invalid_argument("unknown option " + name + "\n" + usage);
    if (i + 1 == count) throw std::invalid_argument(name + " needs a value\n" + usage);
    *values.at(name) = words[i + 1];
  }
  if (arguments.node.empty())
    throw std::invalid_argument(std::string("--node is missing\n") + usage);
  return arguments;
}

void run(Arguments arguments) {
  arguments.options.log = say;
  podproof::KubeClient client(arguments.options);
  Agent agent(client);
  auto watch = std::async(std::launch::async, [&] { client.watchPods(arguments.node, agent); });
  while (!interrupted && watch.wait_for(50ms) == std::future_status::timeout) agent.sync();

  // The last statuses get a few seconds, in case the server is down.
  auto flush = std::async(std::launch::async, [&] { agent.flush(); });
  flush.wait_for(5s);
  client.cancel();
  flush.get();
  watch.get();
}

}  // namespace

int main(int count, char** words) {
  if (count == 2 && std::string(words[1]) == "--help") {
    std::puts(usage);
    return 0;
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  std::signal(SIGPIPE, SIG_IGN);
  try {
    run(parseArguments(count, words));
    return 0;
  } catch (const std::exception& error) {
    say(error.what());
    return 2;
  }
}
