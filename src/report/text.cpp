#include "report/text.hpp"

#include <fmt/core.h>

#include "model/names.hpp"
#include "model/releases/neighbours.hpp"
#include "report/pods.hpp"

namespace podproof::report {
namespace {

using check::Verdict;
using model::nameOf;

std::string labelled(std::string_view label, const std::string& text) {
  return fmt::format("        {:<16}{}\n", std::string(label) + ":", printable(text));
}

/// Breaks a long list into indented lines.
std::string wrapped(const std::string& label, const std::vector<std::string>& items) {
  std::string text = "  " + label + ":";
  std::size_t lineStart = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (text.size() - lineStart + items[i].size() > 98) {
      lineStart = text.size();
      text += "\n   ";
    }
    text += " " + printable(items[i]) + (i + 1 < items.size() ? "," : "");
  }
  return text + "\n";
}

std::string judgementText(const difftest::Judgement& judgement) {
  std::string text;
  for (const check::Result& broken : judgement.breaks)
    text += "       It can break " + traceText(broken);
  if (!text.empty())
    return judgement.complete ? text : text + "       Whether it breaks others is not settled.\n";
  return judgement.complete
             ? "       It breaks no guarantee that the model keeps, within the suite's bounds.\n"
             : "       Whether it breaks a guarantee is not settled.\n";
}

std::string mismatchText(const difftest::Mismatch& mismatch) {
  std::string text;
  for (std::size_t i = 0; i < mismatch.calls.size(); ++i)
    text += fmt::format("  {:3}. {}\n", i + 1, printable(mismatch.calls[i]));
  const auto& [field, expected, actual] = mismatch.difference;
  text += fmt::format("       {}: the model has {}, the implementation {}\n", printable(field),
                      printable(expected), printable(actual));
  if (mismatch.transitions > 1)
    text += fmt::format("       {} transitions differ alike.\n", withCommas(mismatch.transitions));
  return mismatch.judgement ? text + judgementText(*mismatch.judgement) : text;
}

std::string mismatchesText(const difftest::SuiteResult& result) {
  std::string text;
  for (const difftest::Mismatch& mismatch : result.mismatches) text += mismatchText(mismatch);
  if (!text.empty() && result.untried > 0)
    text += fmt::format("       Not tried: {}.\n", counted(result.untried, "transition"));
  return text;
}

std::string raceText(const check::Trace& trace, const check::Race& race) {
  const auto step = [&](std::size_t i) {
    const model::Step& taken = trace.model->steps()[trace.path.actions[i]];
    return fmt::format("the {} {} (step {})", taken.actor, printable(taken.text), i + 1);
  };
  return fmt::format("Race: {} before {}. In the other order this run breaks nothing.",
                     step(race.first), step(race.second));
}

}  // namespace

std::string cutoffText(ir::Cutoff cutoff) {
  if (cutoff == ir::Cutoff::interrupt) return "interrupted";
  if (cutoff == ir::Cutoff::runs) return "no random run came upon it";
  return fmt::format("stopped at the {} limit", nameOf(cutoff));
}

std::string switchText(model::Switch which, bool on) {
  const model::SwitchInfo& info = model::infoOf(which);
  return fmt::format("{}={} ({}): before, {}; after, {}", info.name, on ? "on" : "off",
                     info.pullRequest == 0
                         ? (info.since.empty() ? "not upstream" : "as in every release")
                         : fmt::format("PR {}", info.pullRequest),
                     info.before, info.after);
}

std::string faultsText(const std::vector<model::Fault>& faults) {
  if (faults.empty()) return "no fault";
  return (faults.size() == 1 ? "the fault " : "the faults ") +
         join(check::namesOf(faults), " and ");
}

std::string rangesText(const std::vector<model::Release>& releases,
                       const std::vector<bool>& chosen) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0; first < chosen.size(); ++first) {
    if (!chosen[first]) continue;
    std::size_t last = first;
    while (last + 1 < chosen.size() && chosen[last + 1]) ++last;
    ranges.push_back(describeRange(releases[first], releases[last],
                                   last + 1 < chosen.size() ? &releases[last + 1] : nullptr));
    first = last;
  }
  return ranges.empty() ? "none" : join(ranges, ", ");
}

std::vector<std::string> diagnosisLines(const check::Result& result) {
  if (!result.diagnosis) return {};
  const check::Diagnosis& found = *result.diagnosis;
  std::vector<std::string> lines;
  if (found.race) lines.push_back(raceText(*result.trace, *found.race));
  if (found.faults) {
    lines.push_back("It takes " + faultsText(*found.faults) +
                    (found.faults->size() > 1 ? " together." : "."));
  }
  const model::Cluster& cluster = result.trace->model->config().cluster;
  const bool hasLater = cluster.kubelet().version().has_value();
  if (found.laterReleasesFail && hasLater) {
    lines.push_back(fmt::format("No release up to {} removes it{}.", model::newestRelease().name(),
                                cluster.settings().empty() ? "" : " with the same --set"));
  }
  if (found.fixed) {
    lines.push_back(fmt::format("Fix: within these bounds it {} {}.",
                                found.fixedByRelease ? "first holds on" : "holds on",
                                found.fixed->describe()));
    for (const model::Switch which : found.switches)
      lines.push_back("  " + switchText(which, found.fixed->has(which)));
  }
  if (found.cutoff != ir::Cutoff::none) {
    lines.push_back(fmt::format("Not finished ({}): the search for {}.", cutoffText(found.cutoff),
                                !found.faults  ? "its faults and a fix"
                                : !found.fixed ? "a fix"
                                               : "the switch behind that"));
  } else if (!found.fixed) {
    lines.push_back(
        fmt::format("Fix: none found. On {}, neither one switch nor all of them on removes it.",
                    hasLater ? model::newestRelease().name() : cluster.kubelet().name()));
  }
  return lines;
}

std::string storyText(const check::Story& story) {
  std::string text;
  std::string api = "Pending";
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    const check::Scene& scene = story.scenes[i];
    if (story.loop == i) text += "  These steps then repeat for ever:\n";
    text += printable(
                fmt::format("  {:3}. {} {}  [{}]", i + 1, scene.actor, scene.text, scene.source)) +
            "\n";
    if (!scene.upstream.empty()) text += labelled("upstream", scene.upstream);
    for (const auto& [place, now] : scene.changes) text += labelled(printable(place), now);
    if (scene.api != api || i + 1 == story.scenes.size()) {
      text += labelled("API shows", scene.api) + labelled("in truth", scene.truth);
    }
    api = scene.api;
  }
  if (story.loop == story.scenes.size())
    text += "  Nothing more has to happen: it stays so for ever.\n";
  return text;
}

std::string verdictText(const check::Result& result, ir::Cutoff cutoff) {
  const bool witness = result.property->standing == model::Standing::witness;
  const std::string& verdict = nameOf(result.verdict);
  if (result.trace)
    return verdict + (witness ? ": reached in " : " in ") +
           counted(result.trace->path.actions.size(), "step") +
           (result.shortest ? "" : ", or fewer");
  if (result.verdict == Verdict::holds) return verdict;
  if (result.verdict == Verdict::violated) return verdict + ": never reached";
  if (!result.lacks.empty())
    return verdict + ": the model lacks " + printable(join(result.lacks, "; ")) +
           "; `audit` can judge it";
  std::vector<std::string> parts;
  if (result.verdict == Verdict::inconclusive) {
    const bool unsupported = result.property->recurs != nullptr &&
                             (cutoff == ir::Cutoff::depth || cutoff == ir::Cutoff::none);
    parts.push_back(unsupported ? "it needs a search of all states" : cutoffText(cutoff));
  }
  if (result.clearTo)
    parts.push_back((witness ? "not reached within " : "no violation within ") +
                    counted(*result.clearTo, "step"));
  return verdict + ": " + join(parts, "; ");
}

std::string traceText(const check::Result& result) {
  if (!result.trace) return {};
  const model::Property& property = *result.property;
  std::string text =
      fmt::format("{} ({}): {}\n  with {}\n", property.name, nameOf(property.standing),
                  property.meaning, result.bounds.describe()) +
      storyText(check::tell(*result.trace->model, result.trace->path)) + breachText(result);
  for (const std::string& line : diagnosisLines(result)) text += "  " + line + "\n";
  return text;
}

std::string runText(const check::Run& run, const TracePaths& paths,
                    const std::function<bool(const check::Result&)>& told) {
  const model::Config& config = run.job.config;
  std::string text = fmt::format("{} on {}\n  pod: {}\n  bounds: {}\n", printable(run.job.scenario),
                                 config.cluster.describe(), printable(config.pod.describe()),
                                 config.bounds.describe());
  if (run.states > 0)
    text += fmt::format("  explored: {}, {}\n", counted(run.states, "state"),
                        counted(run.transitions, "transition"));
  text += "  " + reduce::describe(run.reductions()) + "\n";
  if (run.unfinished)
    text += fmt::format("  not finished ({}): {}\n", cutoffText(run.cutoff),
                        run.unfinished->describe());
  if (run.neverFired && !run.neverFired->empty())
    text += wrapped("steps that never happened", *run.neverFired);
  if (!run.ignoredFields.empty())
    text += wrapped("fields that the model ignores", run.ignoredFields);

  text += "\n";
  std::string stories;
  bool untold = false;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    const check::Result& result = run.results[i];
    text += fmt::format("  {:<11}{:<32} {:<23} ({})\n", nameOf(result.property->standing),
                        result.property->name, verdictText(result, run.cutoff),
                        result.bounds.inShort());
    if (!paths[i].empty()) text += fmt::format("  {:<44}{}\n", "", printable(paths[i]));
    if (result.trace && told(result)) stories += "\n" + traceText(result);
    untold = untold || (result.trace && result.verdict == Verdict::violated && !told(result));
  }
  if (untold && !run.outlook)
    text +=
        "\n  Upstream does not promise an assumption. --property NAME shows the steps that break "
        "it.\n";
  return text + stories;
}

std::string suiteText(const difftest::SuiteResult& result) {
  const std::string state = !result.mismatches.empty()          ? "MISMATCH"
                            : result.cutoff != ir::Cutoff::none ? cutoffText(result.cutoff)
                                                                : "agrees";
  const std::string line =
      fmt::format("  {:<23}{:>7} of {:>8} transitions, {:>6} manager states: {}\n", result.name,
                  withCommas(result.covered), withCommas(result.total),
                  withCommas(result.managerStates), state);
  return line + mismatchesText(result);
}

std::string shadowText(const check::Trace& trace, const difftest::Shadow& shadow,
                       const std::string& subject) {
  const std::string release = trace.model->config().cluster.kubelet().name();
  std::string text = fmt::format("{} on {}, beside {}\n{}: {}\n\n", printable(trace.scenario),
                                 trace.model->config().cluster.describe(), printable(subject),
                                 trace.property->name, trace.property->meaning);
  difftest::ShadowStep last{0, "", {}, {"empty", "empty"}, {"Pending", "Pending"}};
  for (const difftest::ShadowStep& step : shadow.steps) {
    text += fmt::format("  {:>4} {}\n", step.number > 0 ? std::to_string(step.number) + "." : "",
                        printable(step.text));
    for (const std::string& call : step.calls) text += labelled("call", call);
    const auto beside = [&](const std::string& what, const auto& now, const auto& before) {
      if (now == before) return;
      if (now[0] == now[1]) {
        text += labelled(what + ", both", now[0]);
      } else {
        text +=
            labelled(join({what, release}, ", "), now[0]) + labelled(what + ", subject", now[1]);
      }
    };
    beside("cache", step.cache, last.cache);
    beside("API", step.api, last.api);
    last = step;
  }
  if (shadow.silent) return text + "\nThe subject sends no status at all.\n";
  if (!shadow.mistake)
    return text +
           fmt::format("\n{} breaks {}; the subject does not.\n", release, trace.property->name);
  return text + fmt::format("\nThe subject breaks {} too.\n", trace.property->name);
}

JunitCase junitCase(const difftest::SuiteResult& result, const Weigh& weigh) {
  using enum JunitCase::Status;
  const auto caseOf = [&](JunitCase::Status status, const std::string& message) {
    return JunitCase{"difftest", result.name, status, message, mismatchesText(result)};
  };
  const auto fieldOfFirst = [&](JunitCase::Status status) -> std::optional<std::string> {
    for (const difftest::Mismatch& mismatch : result.mismatches) {
      if ((weigh ? weigh(mismatch) : failed) == status) return mismatch.difference.field;
    }
    return {};
  };
  if (const auto field = fieldOfFirst(failed)) return caseOf(failed, *field);
  if (result.cutoff != ir::Cutoff::none ||
      (result.mismatches.empty() && result.covered < result.total))
    return caseOf(error, "not every transition was tried");
  if (const auto field = fieldOfFirst(error))
    return caseOf(error, *field + " may break a guarantee");
  if (const auto field = fieldOfFirst(skipped))
    return caseOf(skipped, "known from the baseline: " + *field);
  return caseOf(passed, "");
}

JunitCase junitCase(const check::Run& run, const check::Result& result, bool matters) {
  const std::string verdict = verdictText(result, run.cutoff);
  const model::Config& config = run.job.config;
  JunitCase test{
      run.job.scenario,
      fmt::format("{} [{}; {}]", result.property->name, config.cluster.describe(),
                  config.pod.describe()),
      JunitCase::Status::passed, verdict,
      verdict + "\n" +
          (result.trace ? traceText(result) : "with " + result.bounds.describe() + "\n") +
          reduce::describe(result.reductions)};
  if (result.verdict == Verdict::violated && matters) test.status = JunitCase::Status::failed;
  if (result.verdict == Verdict::inconclusive) test.status = JunitCase::Status::error;
  return test;
}

}  // namespace podproof::report
