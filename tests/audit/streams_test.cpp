// The rules against recordings of real kubelets, and against reconstructed bug reports.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "jobs/audit/auditor.hpp"
#include "kube/reader.hpp"

using namespace podproof;
using namespace podproof::audit;
namespace fs = std::filesystem;

namespace {

const std::string recordings = DATA_DIR "/recordings/";

std::vector<kube::Event> eventsOf(const std::string& path) {
  std::vector<kube::Event> events;
  kube::readEvents({path}, [&](const kube::Event& event) { events.push_back(event); });
  return events;
}

std::vector<Finding> findingsOf(const std::vector<kube::Event>& events, const std::string& kubelet,
                                Severity mildest) {
  Auditor auditor(kubelet.empty() ? Options() : Options{model::Cluster(kubelet)});
  std::vector<Finding> findings;
  for (const kube::Event& event : events) {
    for (Finding& finding : auditor.observe(event)) {
      if (finding.severity >= mildest) findings.push_back(std::move(finding));
    }
  }
  return findings;
}

std::vector<Finding> alarmsOf(const std::vector<kube::Event>& events, const std::string& kubelet) {
  return findingsOf(events, kubelet, Severity::warning);
}

std::vector<std::string> brief(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Finding& finding : findings) {
    lines.push_back(std::string(infoOf(finding.rule).name) + "@" + std::to_string(finding.event));
  }
  return lines;
}

void checkQuiet(const fs::path& path) {
  const std::vector<kube::Event> events = eventsOf(path);
  for (const char* kubelet : {"", "1.34.3"}) {
    const std::vector<std::string> alarms = brief(alarmsOf(events, kubelet));
    CHECK_MESSAGE(alarms.empty(), path.filename().string(), ": ",
                  (alarms.empty() ? "" : alarms[0]));
  }
}

bool isStream(const fs::path& path) { return path.stem().extension() != ".actions"; }

std::size_t countLinesWith(const fs::path& path, const std::string& text) {
  std::ifstream file(path);
  std::size_t count = 0;
  for (std::string line; std::getline(file, line);) count += line.find(text) != std::string::npos;
  return count;
}

}  // namespace

TEST_CASE("each reported bug is found at its first wrong event, and no earlier") {
  std::ifstream table(TEST_DIR "/../data/bugs/expected.tsv");
  std::string name, kubelet, rule, report;
  std::getline(table, name);
  int rows = 0;
  for (std::uint64_t event = 0; table >> name >> kubelet >> event >> rule >> report; ++rows) {
    CAPTURE(name);
    const std::vector<kube::Event> events = eventsOf(TEST_DIR "/../data/bugs/" + name + ".jsonl");
    for (const std::string& release : {kubelet, std::string()}) {
      const std::vector<Finding> alarms = alarmsOf(events, release);
      REQUIRE(!alarms.empty());
      CHECK(alarms.front().event == event);
      CHECK(std::ranges::count(brief(alarms), rule + "@" + std::to_string(event)) > 0);
    }
  }
  CHECK(rows == 22);
}

TEST_CASE("each further report gets an alarm, a finding or neither, as it should") {
  std::ifstream table(TEST_DIR "/../data/reports/expected.tsv");
  std::string name, kubelet, expect, report;
  std::getline(table, name);
  int rows = 0;
  for (std::uint64_t event = 0; table >> name >> kubelet >> expect >> event >> report; ++rows) {
    CAPTURE(name);
    const std::vector<kube::Event> events =
        eventsOf(TEST_DIR "/../data/reports/" + name + ".jsonl");
    for (const std::string& release : {kubelet, std::string()}) {
      const std::vector<Finding> found =
          findingsOf(events, release, expect == "finding" ? Severity::note : Severity::warning);
      CHECK((found.empty() ? 0 : found.front().event) == event);
    }
  }
  CHECK(rows == 13);
}

TEST_CASE("a deletion that was only a dry run is not undone") {
  CHECK(alarmsOf(eventsOf(TEST_DIR "/../data/cases/dry-run-delete.audit.jsonl"), "").empty());
}

TEST_CASE(
    "on 1.36.3 only evictions, lost records and a policy ignored after a reboot raise alarms") {
  const std::map<std::string, int> expected = {
      // Failed while it runs, and then Succeeded.
      {"evict-many-busy terminal-implies-stopped", 6},
      {"evict-many-busy terminal-phase-immutable", 6},
      {"evict-slow-api terminal-implies-stopped", 4},
      {"evict-slow-api terminal-phase-immutable", 4},
      {"preempt-slow-api terminal-implies-stopped", 14},
      {"preempt-slow-api terminal-phase-immutable", 14},
      // A made-up 137, and a restart that never was.
      {"evict-emptydir exit-code-truthful", 4},
      {"evict-emptydir restart-count-accurate", 3},
      {"evict-many-busy exit-code-truthful", 2},
      {"evict-many-busy restart-count-accurate", 2},
      {"reboot-wiped exit-code-truthful", 5},
      {"reboot-wiped restart-count-accurate", 2},
      {"runtime-remove-container exit-code-truthful", 3},
      {"runtime-remove-container restart-count-accurate", 1},
      // A second run under a container's own Never, which can also freeze the status.
      {"reboot-own-policy never-means-no-restart", 4},
      {"reboot-own-policy status-eventually-matches-runtime", 2}};
  std::map<std::string, int> found;
  for (const auto& entry : fs::directory_iterator(recordings + "1.36.3")) {
    if (!isStream(entry.path())) continue;
    for (const Finding& finding : alarmsOf(eventsOf(entry.path()), "1.36.3")) {
      ++found[entry.path().stem().string() + " " + std::string(infoOf(finding.rule).name)];
    }
  }
  for (const auto& row : found) CHECK_MESSAGE(expected.contains(row.first), row.first);
  for (const auto& row : expected) CHECK_MESSAGE(found[row.first] == row.second, row.first);
}

TEST_CASE("a series of Lists gives the same alarms as the watch") {
  for (const std::string& path : {std::string(TEST_DIR "/../data/bugs/k8s-128993.jsonl"),
                                  recordings + "1.34.3/missing-image.jsonl"}) {
    std::vector<kube::Event> events = eventsOf(path);
    const std::vector<std::string> watched = brief(alarmsOf(events, ""));
    for (kube::Event& event : events) event.type = kube::EventType::listed;
    CHECK(brief(alarmsOf(events, "")) == watched);
  }
}

TEST_CASE("legal streams and undisturbed recordings raise no alarm") {
  int streams = 0;
  for (const auto& entry : fs::directory_iterator(TEST_DIR "/../data/legal")) {
    checkQuiet(entry.path());
    ++streams;
  }
  for (const auto& entry : fs::directory_iterator(recordings + "1.34.3")) {
    for (const char* prefix :
         {"exit", "init-", "mixed-", "sidecar-", "delete-", "readiness-", "liveness-", "startup-",
          "heartbeat-", "node-deleted", "api-outage", "missing-image"}) {
      if (!isStream(entry.path()) || !entry.path().filename().string().starts_with(prefix))
        continue;
      checkQuiet(entry.path());
      ++streams;
    }
  }
  CHECK(streams == 13 + 29);
}

TEST_CASE("every pod that 1.34.3 turned from Failed to Succeeded is an error") {
  const std::vector<kube::Event> events = eventsOf(recordings + "1.34.3/preempt-slow-api.jsonl");
  std::set<std::string> failed, flipped, found;
  for (const kube::Event& event : events) {
    if (event.phase == kube::Phase::failed) failed.insert(event.uid);
    if (event.phase == kube::Phase::succeeded && failed.contains(event.uid))
      flipped.insert(event.uid);
  }
  for (const Finding& finding : alarmsOf(events, "1.34.3")) {
    if (finding.rule == Rule::terminalPhaseImmutable && finding.severity == Severity::error) {
      found.insert(finding.uid);
    }
  }
  CHECK(flipped.size() == 14);
  CHECK(found == flipped);
}

TEST_CASE("over all recordings, findings agree with the ground truth and with the fixes") {
  std::map<Rule, std::set<std::string>> releasesWith;
  int streams = 0;
  for (const auto& entry : fs::recursive_directory_iterator(recordings)) {
    fs::path path = entry.path();
    if (!entry.is_regular_file() || !isStream(path)) continue;
    ++streams;
    const std::string release = path.parent_path().filename();
    std::vector<kube::Event> events = eventsOf(path);
    const std::vector<Finding> alarms = alarmsOf(events, release);
    for (const Finding& finding : alarms) releasesWith[finding.rule].insert(release);
    CAPTURE(path.string());

    // What `kubectl get -w -o json` leaves of the stream, audited without --kubelet.
    for (kube::Event& event : events) {
      event.type = kube::EventType::untyped;
      event.writtenAt = event.statusWrittenAt = 0;
      event.statusWriter.clear();
    }
    CHECK(brief(alarmsOf(events, "")) == brief(alarms));
    CHECK(std::ranges::count(alarms, Rule::readyConverges, &Finding::rule) ==
          countLinesWith(path.replace_extension(".actions.jsonl"), "\"recovered\":false"));
  }
  using Releases = std::set<std::string>;
  CHECK(streams == 282 + 46);
  CHECK(releasesWith[Rule::noFalseSuccess] == Releases{"1.15.4", "1.16.5-beta.0", "1.17.2"});
  CHECK(releasesWith[Rule::neverMeansNoRestart] ==
        Releases{"1.16.5-beta.0", "1.17.2", "1.18.8", "1.22.4", "1.36.3"});
  CHECK(releasesWith[Rule::restartCountMonotonic] == Releases{"1.16.5-beta.0", "1.17.2", "1.18.8"});
  CHECK(releasesWith[Rule::terminalNotReady] == Releases{"1.22.4"});
  CHECK(releasesWith[Rule::reinitReportsPending] == Releases{"1.29.4"});
  CHECK(releasesWith[Rule::readyImpliesStarted] == Releases{"1.34.3"});
  for (const Rule rule :
       {Rule::initOrder, Rule::probeGatesRespected, Rule::eventuallyRestarted,
        Rule::eventuallyTerminal, Rule::startupEventuallyResolves, Rule::restartHasCause,
        Rule::eventuallyStarted, Rule::eventuallyResized, Rule::imageEventuallyApplied,
        Rule::generationEventuallyObserved, Rule::restartAllCompletes,
        Rule::disruptionTargetAccurate, Rule::gracePeriodRespected, Rule::postStartFailureShown,
        Rule::sandboxConditionAccurate, Rule::generationConsistent,
        Rule::schedulingGatesRespected}) {
    CHECK(releasesWith[rule].empty());
  }
}

TEST_CASE("a fix is cited only to a kubelet that may lack it") {
  const std::vector<kube::Event> events = eventsOf(recordings + "1.17.2/missing-image.jsonl");
  const Upstream upstream = alarmsOf(events, "1.17.2").at(0).upstream.value_or(Upstream());
  CHECK(upstream.url.ends_with("/88440"));
  CHECK(upstream.fixedIn == "1.18, 1.17.10");
  CHECK(!alarmsOf(events, "1.17.10").at(0).upstream);
}
