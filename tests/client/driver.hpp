// What the drivers share. Their arguments are options, as KEY=VALUE. Each line of input is a
// command with tabs between its fields, and is answered with a line or more.
#pragma once

#include <future>
#include <iostream>
#include <podproof/kube_client.hpp>
#include <sstream>

namespace podproof {

using Fields = std::vector<std::string>;

inline void say(const std::string& line) { std::printf("%s\n", line.c_str()); }

inline KubeOptions optionsFrom(const std::vector<std::string>& arguments) {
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
    if (key == "rate") options.requestsPerSecond = std::stod(value);
    if (key == "burst") options.burst = std::stoi(value);
  }
  return options;
}

/// A command that starts with & runs beside the others, until the input ends.
inline void obeyInput(const std::function<void(const Fields&)>& obey,
                      const std::function<void()>& cancel) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto run = [&](const std::string& line) {
    Fields fields(7);
    std::istringstream input(line);
    for (std::string& field : fields) std::getline(input, field, '\t');
    try {
      obey(fields);
    } catch (const std::exception& error) {
      say(std::string("thrown\t") + error.what());
    }
  };
  std::vector<std::future<void>> background;
  for (std::string line; std::getline(std::cin, line);) {
    if (line.starts_with('&')) {
      background.push_back(std::async(std::launch::async, run, line.substr(1)));
    } else {
      run(line);
    }
  }
  cancel();
}

}  // namespace podproof
