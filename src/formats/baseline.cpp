#include "formats/baseline.hpp"

#include <algorithm>

#include "kube/document.hpp"

namespace podproof::baseline {
namespace {

/// Counts, times and addresses differ from run to run.
std::string withoutNumbers(const std::string& text) {
  std::string result;
  bool inNumber = false;
  for (const char letter : text) {
    const bool isDigit = letter >= '0' && letter <= '9';
    if (!isDigit || !inNumber) result += isDigit ? 'N' : letter;
    inNumber = isDigit;
  }
  return result;
}

Identity violation(const std::string& scenario, const std::string& pod, std::string_view property) {
  return {{"property", std::string(property)}, {"scenario", scenario}, {"pod", pod}};
}

Identity brokenRule(std::string_view rule, std::string_view severity, const std::string& before,
                    const std::string& after) {
  return {{"rule", std::string(rule)},
          {"severity", std::string(severity)},
          {"before", withoutNumbers(before)},
          {"after", withoutNumbers(after)}};
}

Identity rejection(const std::vector<explain::Difference>& differences) {
  std::vector<std::string> parts;
  parts.reserve(differences.size());
  for (const explain::Difference& difference : differences)
    parts.push_back(difference.field + " " + withoutNumbers(difference.observed));
  return {{"differences", join(parts, ", ")}};
}

std::vector<Identity> mismatchAndBreaks(const std::string& suite, const std::string& call,
                                        const difftest::Difference& difference,
                                        std::vector<std::string> breaks) {
  breaks.insert(breaks.begin(), "");
  std::vector<Identity> identities;
  identities.reserve(breaks.size());
  for (const std::string& guarantee : breaks) {
    identities.push_back({{"field", difference.field},
                          {"suite", suite},
                          {"call", call},
                          {"expected", difftest::timeless(difference.expected)},
                          {"actual", difftest::timeless(difference.actual)},
                          {"breaks", guarantee}});
  }
  return identities;
}

Identity mistakeInTrace(const std::string& field, const std::string& scenario,
                        std::string_view property) {
  return {{"field", field}, {"scenario", scenario}, {"property", std::string(property)}};
}

/// `sign` is a field that only this command's reports have.
kube::Value reportIn(const std::string& path, const std::string& command, const char* sign) {
  const std::vector<kube::Value> documents = kube::readDocuments(path);
  if (documents.size() != 1 || !documents[0].isMap() || !documents[0][sign].present()) {
    throw InputError(printable(path) + ": not a report of " + command + "; `" + command +
                     " --json` prints one");
  }
  const kube::Value version = documents[0]["version"].required();
  if (version.int32() != 1) version.fail("needs a newer podproof; this one reads version 1");
  return documents[0];
}

std::vector<kube::Value> listIn(const std::string& path, const std::string& command,
                                const char* sign, const char* list) {
  return reportIn(path, command, sign)[list].required().items();
}

}  // namespace

Identity identityOf(const check::Run& run, const check::Result& result) {
  return violation(run.job.scenario, run.job.config.pod.describe(), result.property->name);
}

Identity identityOf(const audit::Finding& finding) {
  return brokenRule(finding.info().name, nameOf(finding.severity), finding.before, finding.after);
}

Identity identityOf(const explain::Explanation& explanation) {
  return rejection(explanation.differences);
}

std::vector<Identity> identitiesOf(const difftest::SuiteResult& suite,
                                   const difftest::Mismatch& mismatch) {
  std::vector<std::string> breaks;
  if (mismatch.judgement) {
    for (const check::Result& broken : mismatch.judgement->breaks)
      breaks.emplace_back(broken.property->name);
  }
  return mismatchAndBreaks(suite.name, mismatch.call, mismatch.difference, std::move(breaks));
}

Baseline Baseline::ofCheck(const std::string& path) {
  Baseline baseline;
  for (const kube::Value& result : listIn(path, "check", "engine", "results")) {
    if (result["verdict"].required().text() != "violated") continue;
    baseline.known_.insert(violation(result["scenario"].text(), result["pod"].required().text(),
                                     result["property"].required().text()));
  }
  return baseline;
}

Baseline Baseline::ofAudit(const std::string& path) {
  Baseline baseline;
  for (const kube::Value& finding : listIn(path, "audit", "findings", "findings")) {
    baseline.known_.insert(brokenRule(finding["rule"].required().text(),
                                      finding["severity"].required().text(),
                                      finding["before"].text(), finding["after"].text()));
  }
  return baseline;
}

Baseline Baseline::ofExplain(const std::string& path) {
  Baseline baseline;
  for (const kube::Value& pod : listIn(path, "explain", "maxFaults", "pods")) {
    if (pod["verdict"].required().text() != "rejected") continue;
    baseline.known_.insert(rejection(pod["differences"].list([](const kube::Value& difference) {
      return explain::Difference{difference["field"].required().text(),
                                 difference["observed"].text()};
    })));
  }
  return baseline;
}

Baseline Baseline::ofDifftest(const std::string& path) {
  Baseline baseline;
  const kube::Value report = reportIn(path, "difftest", "mismatches");
  for (const kube::Value& mismatch : report["mismatches"].items()) {
    const std::string field = mismatch["field"].required().text();
    if (report["scenario"].present()) {
      baseline.known_.insert(
          mistakeInTrace(field, report["scenario"].text(), report["property"].required().text()));
      continue;
    }
    const std::vector<Identity> identities = mismatchAndBreaks(
        mismatch["suite"].required().text(), mismatch["call"].text(),
        {field, mismatch["expected"].text(), mismatch["actual"].text()},
        mismatch["breaks"].list([](const kube::Value& name) { return name.text(); }));
    baseline.known_.insert(identities.begin(), identities.end());
  }
  return baseline;
}

void Baseline::take(const difftest::SuiteResult& suite) {
  // What a mismatch breaks, or leads to, stays open where it is not judged to the end.
  bool settled = suite.cutoff == ir::Cutoff::none && suite.untried == 0;
  for (const difftest::Mismatch& mismatch : suite.mismatches) {
    for (const Identity& identity : identitiesOf(suite, mismatch)) found(identity);
    settled = settled && mismatch.judgement && mismatch.judgement->complete;
  }
  const Identity::value_type own{"suite", suite.name};
  for (const Identity& identity : known_) {
    if (settled && std::ranges::count(identity, own) > 0) ruledOut(identity);
  }
}

void Baseline::take(const check::Trace& trace, const difftest::Shadow& shadow) {
  const Identity silence = mistakeInTrace("request", trace.scenario, trace.property->name);
  const Identity mistake = mistakeInTrace("status", trace.scenario, trace.property->name);
  ruledOut(silence);
  if (shadow.silent) return found(silence);
  ruledOut(mistake);
  if (shadow.mistake) found(mistake);
}

Changes Baseline::changes() const {
  Changes changes;
  std::ranges::set_difference(found_, known_, std::back_inserter(changes.added));
  changes.known = found_.size() - changes.added.size();
  for (const Identity& identity : ruledOut_) {
    if (knows(identity) && !found_.contains(identity)) changes.fixed.push_back(identity);
  }
  return changes;
}

}  // namespace podproof::baseline
