#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>

#include "cli/command.hpp"
#include "formats/baseline.hpp"
#include "jobs/audit/auditor.hpp"
#include "kube/reader.hpp"
#include "report/audit/report.hpp"
#include "report/html/timelines.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using audit::Severity;

/// What --rules stands for with no file. An empty variable in a script must not pass for it.
constexpr const char* listThem = "(list)";

/// Empty for "never".
std::optional<Severity> parseThreshold(const std::string& text) {
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (text == nameOf(severity)) return severity;
  }
  if (text != "never") throwUnknown("severity", text, {"error", "warning", "note", "never"});
  return {};
}

audit::Options parseOptions(const Arguments& arguments) {
  audit::Options options;
  model::Cluster cluster = arguments.cluster();
  if (arguments.has("--kubelet")) options.cluster = std::move(cluster);
  if (arguments.has("--rules")) options.ownRules = cel::readRules(arguments.text("--rules"));
  for (const cel::Rule& rule : options.ownRules) {
    if (std::ranges::count(audit::ruleTable(), rule.name, &audit::RuleInfo::name) > 0)
      throw InputError(rule.place + ": '" + rule.name + "' is the name of a built-in rule");
  }
  const std::vector<std::string> ignored = arguments.list("--ignore");
  for (const std::string& name : std::set(ignored.begin(), ignored.end())) {
    if (std::erase_if(options.ownRules, [&](auto& rule) { return rule.name == name; }) > 0)
      continue;
    within("--ignore",
           [&] { options.ignored.add(findByName(audit::ruleTable(), "rule", name).id); });
  }
  return options;
}

Exit listRules() {
  for (const audit::RuleInfo& rule : audit::ruleTable()) {
    fmt::print("{:<39} {:<8} {}\n", rule.name, nameOf(rule.severity), rule.statement);
  }
  return Exit::fine;
}

bool isPipe(const std::string& path) {
  struct stat file {};
  const int result = path == "-" ? ::fstat(STDIN_FILENO, &file) : ::stat(path.c_str(), &file);
  return result == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/// A watch ends only by Ctrl-C. The first one ends standard input, so that the report is finished.
void endInputOnInterrupt() {
  struct sigaction action {};
  action.sa_handler = [](int) { ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO); };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
}

/// The reports that the options ask for.
class Reports {
 public:
  Reports(const Arguments& arguments, bool live, const std::vector<const audit::RuleInfo*>& rules,
          std::optional<Severity> failOn)
      : junitPath_(arguments.text("--junit")) {
    if (junitPath_ == "-") {
      if (arguments.has("--json"))
        throw InputError("--json and --junit - both need standard output");
      all_.push_back(audit::junitReport(std::cout, rules, failOn));
      return;
    }
    const audit::TextStyle style = arguments.has("--all") ? audit::TextStyle::everything
                                   : live                 ? audit::TextStyle::live
                                                          : audit::TextStyle::grouped;
    all_.push_back(arguments.has("--json") ? audit::jsonReport(std::cout)
                                           : audit::textReport(std::cout, style));
    if (!arguments.has("--junit")) return;
    // Opened now, so that a wrong path is not found only after hours of watching.
    junit_.open(junitPath_);
    checkJunit();
    all_.push_back(audit::junitReport(junit_, rules, failOn));
  }

  void add(const audit::Finding& finding) {
    for (const auto& report : all_) report->add(finding);
  }

  void finish(const audit::Outcome& outcome) {
    for (const auto& report : all_) report->finish(outcome);
    if (junit_.is_open()) checkJunit();
  }

 private:
  void checkJunit() {
    if (junit_.flush()) return;
    throw InputError(fmt::format("--junit: cannot write to '{}'", printable(junitPath_)));
  }

  std::string junitPath_;
  std::ofstream junit_;
  std::vector<std::unique_ptr<audit::Report>> all_;
};

/// A rule that did not run has fixed nothing.
void ruleOutTheRest(baseline::Baseline& baseline, const audit::Auditor& auditor) {
  std::set<std::string_view> ran;
  for (const audit::RuleInfo* rule : auditor.rules()) ran.insert(rule->name);
  for (const audit::Skipped& skipped : auditor.skipped()) {
    if (!skipped.partly) ran.erase(skipped.rule->name);
  }
  for (const baseline::Identity& identity : baseline.known()) {
    if (ran.contains(identity.front().second)) baseline.ruledOut(identity);
  }
}

Exit run(const Arguments& arguments) {
  if (arguments.all("--rules") == std::vector<std::string>{listThem}) return listRules();
  const std::vector<std::string> paths = arguments.all("FILE");
  if (paths.empty()) throw InputError("audit needs a file, a folder, or - for standard input");
  const audit::Options options = parseOptions(arguments);
  const std::optional<Severity> failOn =
      within("--fail-on", [&] { return parseThreshold(arguments.text("--fail-on", "error")); });
  std::optional<baseline::Baseline> baseline;
  if (arguments.has("--baseline"))
    baseline = within("--baseline",
                      [&] { return baseline::Baseline::ofAudit(arguments.text("--baseline")); });
  const bool live = std::ranges::any_of(paths, isPipe);
  if (live) endInputOnInterrupt();

  std::optional<html::Timelines> timelines;
  if (arguments.has("--html")) {
    checkWritable(arguments.text("--html"));
    timelines.emplace();
  }

  audit::Auditor auditor(options);
  Reports reports(arguments, live, auditor.rules(), failOn);
  audit::Outcome outcome{.release = options.cluster ? options.cluster->describe() : ""};
  bool failed = false;
  const auto observe = [&](const kube::Event& event, const kube::TapeCursor& object) {
    outcome.events = event.number;
    const std::uint64_t stale = auditor.staleEvents();
    std::vector<audit::Finding> findings = auditor.observe(event, &object);
    if (timelines && auditor.staleEvents() == stale) timelines->add(event, findings);
    for (audit::Finding& finding : findings) {
      if (baseline) {
        const baseline::Identity identity = baseline::identityOf(finding);
        baseline->found(identity);
        finding.known = baseline->knows(identity);
      }
      ++outcome.findings[static_cast<std::size_t>(finding.severity)];
      failed |= failOn && finding.severity >= *failOn && !finding.known;
      reports.add(finding);
      if (live) std::cout.flush();
    }
  };
  try {
    kube::ReadSummary summary = kube::readObjects(paths, observe);
    outcome.events = summary.events;
    outcome.notices = std::move(summary.notices);
  } catch (const InputError& error) {
    // What was found before the damage is still worth having.
    if (outcome.events == 0) throw;
    outcome.error = error.what();
  }

  outcome.pods = auditor.podsSeen();
  outcome.skipped = auditor.skipped();
  if (auditor.staleEvents() > 0) {
    outcome.notices.push_back(
        fmt::format("passed over {} older than what its pod had already shown",
                    counted(auditor.staleEvents(), "event")));
  }
  if (baseline && outcome.error.empty()) ruleOutTheRest(*baseline, auditor);
  if (baseline) outcome.changes = baseline->changes();
  reports.finish(outcome);
  if (timelines) writeFile(arguments.text("--html"), timelines->page(outcome));
  std::cout.flush();
  for (const std::string& notice : outcome.notices) fmt::print(stderr, "podproof: {}\n", notice);
  if (!outcome.error.empty()) throw InputError(outcome.error);
  return failed ? Exit::violated : Exit::fine;
}

const Registration auditRegistration({
    .name = "audit",
    .summary = "Apply the lifecycle's rules to real pod streams and snapshots",
    .options = {{"FILE", "",
                 "Pods as JSON or YAML, an audit log, a folder, or - for standard input", true},
                {"--kubelet", "V",
                 "The kubelets' release, such as 1.17 or v1.29.4-eks-1a2b (default: unknown)"},
                {"--control-plane", "V", "The control plane's release (default: the kubelet's)"},
                gatesOption(),
                {"--fail-on", "SEVERITY",
                 "Exit with 1 from this on: error (default), warning, note or never"},
                {"--ignore", "RULE", "Leave out these rules", true},
                {"--all", "", "Print every finding as it comes, without grouping"},
                {"--junit", "FILE", "Also write a JUnit report; with -, print only that"},
                {"--html", "FILE", "Also write a page with a timeline for each pod"},
                {.name = "--rules",
                 .value = "FILE",
                 .help = "Also apply these rules in CEL; with no file, list the built-in ones",
                 .bare = listThem},
                baselineOption(),
                jsonOption()},
    .run = run,
});

}  // namespace
}  // namespace podproof::cli
