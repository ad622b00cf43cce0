#include "jobs/node/script.hpp"

#include <algorithm>
#include <charconv>

#include "bridge/shape.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::node {
namespace {

constexpr std::chrono::seconds usualRunTime{1};
constexpr double longestRunSeconds = 365 * 24 * 3600;

int parseCode(const std::string& text) {
  int code = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, code).ptr != end || code < 0 || code > 255)
    throw InputError("'" + printable(text) + "' is no exit code from 0 to 255");
  return code;
}

std::optional<Clock::duration> parseRunTime(const std::string& text) {
  if (text == "forever") return {};
  static const std::map<std::string, double> units{
      {"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
  double number = -1;
  const auto unit = units.find(std::from_chars(text.data(), text.data() + text.size(), number).ptr);
  const double seconds = unit == units.end() ? -1 : number * unit->second;
  if (seconds >= 0 && seconds <= longestRunSeconds)
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  throw InputError("'" + printable(text) + "' is not 'forever', or up to a year in ms, s, m or h");
}

void set(Script& script, const std::string& what, const std::string& value) {
  if (what == "run-time") {
    script.runTime = parseRunTime(value);
  } else if (what == "stop-code") {
    script.stopCode = parseCode(value);
  } else if (what == "exit-code") {
    script.exitCodes.clear();
    for (const std::string& code : split(value, ',')) script.exitCodes.push_back(parseCode(code));
    if (script.exitCodes.empty()) throw InputError("needs an exit code");
    script.runTime = script.runTime.value_or(usualRunTime);
  } else {
    throwUnknown("annotation", what, {"exit-code", "run-time", "stop-code"});
  }
}

}  // namespace

int Script::codeOfRun(int restarts) const {
  return exitCodes[std::min(static_cast<std::size_t>(restarts), exitCodes.size() - 1)];
}

std::vector<Script> readScripts(const model::Config& m, const kube::Event& pod,
                                const std::map<std::string, std::string>& annotations) {
  const std::vector<const kube::Container*> containers = bridge::containersOf(pod);
  std::vector<Script> scripts(m.pod.containers.size());
  std::vector<std::string> names;
  for (const std::size_t i : m.all()) {
    names.push_back(containers[i]->name);
    scripts[i].rules = containers[i]->restartRules;
    if (m.role(i) == model::Role::init || m.policy(i) != model::Policy::Always)
      scripts[i].runTime = usualRunTime;
  }
  // In this order a container's own outranks the pod's, and a run time the one that a code implies.
  for (const auto& annotation : annotations) {
    if (!annotation.first.starts_with(annotationPrefix)) continue;
    const std::string key = annotation.first.substr(annotationPrefix.size());
    const std::size_t dot = key.find('.');
    within("the annotation " + printable(annotation.first), [&] {
      const std::string name = dot == std::string::npos ? "" : key.substr(dot + 1);
      if (dot != std::string::npos && std::ranges::count(names, name) == 0)
        throwUnknown("container", name, names);
      for (const std::size_t i : m.all()) {
        if (name.empty() ? m.role(i) == model::Role::app : names[i] == name)
          set(scripts[i], key.substr(0, dot), annotation.second);
      }
    });
  }
  return scripts;
}

}  // namespace podproof::node
