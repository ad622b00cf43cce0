#pragma once

#include <fmt/core.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "kube/reader.hpp"
#include "support/error.hpp"

namespace podproof::kube {

struct Reading {
  std::vector<Event> events;
  ReadSummary summary;
  std::string error;
};

template <class Read>
Reading collect(Read read) {
  Reading reading;
  try {
    reading.summary = read([&](const Event& event) { reading.events.push_back(event); });
  } catch (const InputError& error) {
    reading.error = error.what();
  }
  return reading;
}

inline Reading readBytes(std::string_view bytes) {
  return collect(
      [&](const EventHandler& handle) { return readEventsFromBytes("in", bytes, handle); });
}

inline Reading readPaths(const std::vector<std::string>& paths) {
  return collect([&](const EventHandler& handle) { return readEvents(paths, handle); });
}

inline std::string sample(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(DATA_DIR "/formats/" + name).rdbuf();
  return bytes.str();
}

/// What every form of a pod's version has in common.
inline std::string essence(const Event& event) {
  std::string text = fmt::format("{} {}/{} {} {} {} {}", event.uid, event.namespaceName, event.name,
                                 nameOf(event.phase), nameOf(event.restartPolicy), event.podIP,
                                 event.deletionGracePeriodSeconds.value_or(-1));
  for (const Condition& condition : event.conditions) {
    text +=
        fmt::format(" {}={}@{}", condition.type, condition.isTrue, condition.lastTransitionTime);
  }
  for (const auto* statuses : {&event.initContainerStatuses, &event.containerStatuses}) {
    for (const ContainerStatus& status : *statuses) {
      text += fmt::format(" {} {} {} {} {} {} {}", status.name, static_cast<int>(status.state.kind),
                          status.state.exitCode, status.state.startedAt, status.containerID,
                          status.ready, status.restartCount);
    }
  }
  return text;
}

inline std::vector<std::string> essences(const Reading& reading) {
  std::vector<std::string> texts;
  texts.reserve(reading.events.size());
  for (const Event& event : reading.events) texts.push_back(essence(event));
  return texts;
}

inline std::string jsonPod(const std::string& name) {
  return R"({"kind":"Pod","metadata":{"name":")" + name + R"("},"status":{"phase":"Running"}})";
}

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace podproof::kube
