#include <nlohmann/json.hpp>
#include <ostream>

#include "report/audit/report.hpp"
#include "report/baseline.hpp"

namespace podproof::audit {
namespace {

using Json = nlohmann::ordered_json;

/// Only ASCII, so that no control character of any script reaches a terminal.
std::string dump(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json toJson(const Finding& finding) {
  Json json;
  const auto optionally = [](Json& object, const char* key, const std::string& value) {
    if (!value.empty()) object[key] = value;
  };
  json["rule"] = finding.info().name;
  json["severity"] = nameOf(finding.severity);
  json["uid"] = finding.uid;
  json["event"] = finding.event;
  json["namespace"] = finding.namespaceName;
  json["pod"] = finding.pod;
  optionally(json, "container", finding.container);
  if (finding.time != 0) json["time"] = kube::formatTime(finding.time);
  json["file"] = finding.file;
  json["line"] = finding.line;
  json["message"] = finding.message;
  optionally(json, "before", finding.before);
  json["after"] = finding.after;
  if (finding.upstream) {
    json["upstream"]["url"] = finding.upstream->url;
    optionally(json["upstream"], "fixedIn", finding.upstream->fixedIn);
  }
  return json;
}

/// One document, written as it grows: the findings come first, a line each, and the totals last.
class JsonReport final : public Report {
 public:
  explicit JsonReport(std::ostream& out) : out_(out) {}

  void add(const Finding& finding) override {
    // The comma leads, so that each line is complete when it is written.
    out_ << (begun_ ? "," : opening) << dump(toJson(finding)) << '\n';
    begun_ = true;
  }

  void finish(const Outcome& outcome) override {
    Json totals;
    totals["events"] = outcome.events;
    totals["pods"] = outcome.pods;
    totals["errors"] = outcome.count(Severity::error);
    totals["warnings"] = outcome.count(Severity::warning);
    totals["notes"] = outcome.count(Severity::note);
    totals["release"] = outcome.release.empty() ? Json() : Json(outcome.release);
    totals["skipped"] = Json::array();
    for (const auto& [rule, reason, partly] : outcome.skipped) {
      totals["skipped"].push_back({{"rule", rule->name}, {"partly", partly}, {"reason", reason}});
    }
    totals["notices"] = outcome.notices;
    if (outcome.changes) report::addChanges(totals, *outcome.changes);
    if (!outcome.error.empty()) totals["error"] = outcome.error;
    out_ << (begun_ ? "" : opening) << "]," << dump(totals).substr(1) << '\n';
  }

 private:
  static constexpr const char* opening = "{\"version\":1,\"findings\":[\n";

  std::ostream& out_;
  bool begun_ = false;
};

}  // namespace

std::unique_ptr<Report> jsonReport(std::ostream& out) { return std::make_unique<JsonReport>(out); }

}  // namespace podproof::audit
