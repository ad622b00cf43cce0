#include "bridge/details.hpp"

#include "bridge/exits.hpp"

namespace podproof::bridge {

std::string Details::containerID(std::size_t container, int instance) const {
  if (instance == 0) return "";
  return "runtime://" + uid + "-" + m.pod.containers[container].name + "-" +
         std::to_string(instance);
}

ContainerInstance Details::instanceOf(std::size_t container, model::Exit exit) const {
  const Ending ending = endingOf(exit);
  ContainerInstance instance{.exitCode = ending.code,
                             .reason = std::string(ending.reason),
                             .startedAt = epoch - std::chrono::seconds(200 + container)};
  if (exit == model::Exit::none) return instance;
  instance.finishedAt = epoch - std::chrono::seconds(1 + static_cast<int>(exit));
  instance.message = "exit " + std::to_string(ending.code);
  if (wordy) instance.message.resize(messageBytesPerPod + 1, '.');
  return instance;
}

}  // namespace podproof::bridge
