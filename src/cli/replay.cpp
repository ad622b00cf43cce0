#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "jobs/check/observed.hpp"
#include "jobs/check/replay.hpp"
#include "jobs/check/stream.hpp"
#include "model/names.hpp"
#include "report/json.hpp"
#include "report/pods.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

Exit judge(const Arguments& arguments, const check::StoredTrace& stored) {
  const std::vector<std::size_t> found = check::judgeObserved(stored, arguments.text("--observed"));
  if (arguments.has("--json")) {
    report::Json json = report::header(stored.config.cluster);
    json.update({{"property", stored.property->name}, {"shownAt", found}});
    report::print(json);
  } else {
    say(fmt::format("{}: {}\n", stored.property->name,
                    found.empty() ? "not shown" : fmt::format("shown at state {}", found[0])));
  }
  const bool witness = stored.property->standing == model::Standing::witness;
  return found.empty() || witness ? Exit::fine : Exit::violated;
}

Exit printStream(const check::Replay& replayed) {
  if (!replayed.divergence.empty()) throw InputError(printable(replayed.divergence));
  say(report::watchEvents(check::streamOf(replayed.trace)));
  return Exit::fine;
}

Exit replay(const Arguments& arguments) {
  for (const std::string option : {"--json", "--itf", "--observed"}) {
    if (arguments.has("--stream") && arguments.has(option))
      throw InputError("--stream and " + option + " cannot be used together");
  }
  const check::StoredTrace stored = check::readItf(arguments.text("TRACE"));
  if (arguments.has("--observed")) return judge(arguments, stored);
  std::optional<model::Cluster> other;
  if (arguments.has("--kubelet")) {
    other = arguments.cluster();
  } else if (arguments.has("--control-plane") || arguments.has("--set") ||
             arguments.has("--feature-gates")) {
    const model::Cluster& own = stored.config.cluster;
    other = arguments.overridden(within("--control-plane", [&] {
      return own.movedTo(own.kubelet().name(),
                         arguments.text("--control-plane", own.controlPlane().name()));
    }));
  }
  const check::Replay replayed = check::replay(stored, other);
  if (arguments.has("--stream")) return printStream(replayed);
  const model::Cluster& cluster = replayed.trace.model->config().cluster;
  const model::Property& property = *stored.property;
  const bool witness = property.standing == model::Standing::witness;

  // A trace that the model cannot follow is still shown, as it was stored.
  std::string failure = other ? "" : replayed.divergence;
  if (!other && failure.empty() && !replayed.reachesGoal) {
    failure = fmt::format("{}: the steps do not {} {}", arguments.text("TRACE"),
                          witness ? "reach" : "break", property.name);
  }
  const check::Story story =
      failure.empty() ? check::tell(*replayed.trace.model, replayed.trace.path) : stored.story;
  const std::string ending =
      !failure.empty() ? "These are the steps as stored; the model does not confirm them."
      : !replayed.divergence.empty() ? "The run ends here: " + replayed.divergence
      : witness ? (replayed.reachesGoal ? "The witness is reached." : "The witness is not reached.")
                : (replayed.reachesGoal ? "The property is violated."
                                        : "These steps do not violate the property.");
  if (arguments.has("--json")) {
    report::Json json = report::header(cluster);
    json.update({{"scenario", stored.scenario},
                 {"property", property.name},
                 {"standing", model::nameOf(property.standing)},
                 {"reproduced", replayed.reachesGoal},
                 {"steps", story.scenes.size()},
                 {"path", report::storyJson(story)}});
    if (story.loop) json["loop"] = *story.loop;
    if (!replayed.divergence.empty()) json["divergence"] = replayed.divergence;
    if (arguments.has("--itf")) json["itf"] = report::Json::parse(check::toItf(replayed.trace));
    report::print(json);
  } else {
    say(fmt::format("{} on {}\n  pod: {}\n{}: {}\n{}{}\n", printable(stored.scenario),
                    cluster.describe(), printable(stored.config.pod.describe()), property.name,
                    property.meaning, report::storyText(story), printable(ending)));
  }
  if (!failure.empty()) throw InputError(printable(failure));
  return replayed.reachesGoal && !witness ? Exit::violated : Exit::fine;
}

const Registration replayRegistration(
    {"replay", "Take a trace's steps again, on its own release or another",
     clusterOptions({{"TRACE", "", "An ITF file from `check --out`", false, true},
                     {"--observed", "FILE",
                      "Judge these states of a real node by the trace's property instead"},
                     {"--stream", "", "Print what a watcher sees: events with whole Pods"},
                     {"--itf", "", "With --json, include the steps that were taken as a trace"},
                     jsonOption()}),
     replay});

}  // namespace
}  // namespace podproof::cli
