#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bridge/container_status.hpp"
#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"
#include "bridge/variables.hpp"
#include "cli/limits.hpp"
#include "kube/reader.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

report::Json eventJson(const kube::Event& event, const model::Config& m, const model::Api& api) {
  report::Json ids = report::Json::object();
  for (const model::ContainerShape& container : m.pod.containers) {
    const kube::ContainerStatus* entry = bridge::entryNamed(event, container.name);
    if (entry != nullptr && !entry->containerID.empty()) ids[container.name] = entry->containerID;
  }
  return {{"event", event.number},
          {"uid", event.uid},
          {"name", event.name},
          {"values", bridge::shownVariables(m, api)},
          {"containerIDs", ids}};
}

Exit observe(const Arguments& arguments) {
  report::Json json{{"version", 1}, {"events", report::Json::array()}};
  const kube::ReadSummary summary =
      kube::readEvents(arguments.all("FILE"), [&](const kube::Event& event) {
        const model::Config m{{}, bridge::shapeOf(event)};
        const model::Api api = bridge::readApi(event);
        if (arguments.has("--json")) return json["events"].push_back(eventJson(event, m, api));
        say(printable(fmt::format("event {}, {}: {}", event.number, event.name,
                                  bridge::describeApi(m, api))) +
            "\n");
      });
  for (const std::string& notice : summary.notices) fmt::print(stderr, "note: {}\n", notice);
  if (arguments.has("--json")) report::print(json);
  return Exit::fine;
}

const Registration observeRegistration(
    {"observe",
     "Show each version of each pod in a stream as the model sees it",
     {{"FILE", "", "A stream or snapshot in any form that audit reads; - is standard input", true,
       true},
      jsonOption()},
     observe});

}  // namespace
}  // namespace podproof::cli
