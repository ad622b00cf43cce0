#include "report/proof.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "model/names.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

namespace podproof::report {
namespace {

std::string failureText(const prove::Failure& failure) {
  std::string text = fmt::format("  The induction fails for the pod {}\n  lemma:  {}\n",
                                 printable(failure.subject), printable(failure.lemma));
  if (!failure.meaning.empty()) text += fmt::format("          {}\n", failure.meaning);
  text += fmt::format(
      "  action: {}\n  The states before and after, where the lemma reads them or they differ.\n  "
      "The first need not be reachable.\n",
      failure.action.empty() ? "none; it is false at first" : printable(failure.action));
  for (const auto& [name, before, after, read] : failure.fields) {
    if (read || before != after)
      text += fmt::format("    {:<60} {}{}\n", printable(name), before,
                          before == after ? "" : " -> " + after);
  }
  return text;
}

std::string details(const prove::Result& result) {
  std::string text = result.failure ? failureText(*result.failure) : "";
  if (result.violation)
    text += "  A random run breaks the property:\n" + traceText(*result.violation);
  return text;
}

}  // namespace

std::string proofText(const prove::Proof& proof) {
  std::string text;
  for (const prove::Result& result : proof.results) {
    text += fmt::format("  {:<13}{:<34}{}\n", model::nameOf(result.verdict), result.name,
                        result.anySize ? "any number of containers" : "the pods below");
  }
  text += "\n";
  for (const prove::Part& part : proof.parts) {
    text += fmt::format("  {:>3} written and {:>3} inferred lemmas  {}\n", part.written,
                        part.inferred, printable(part.subject));
  }
  text += "  " + reduce::describe(proof.reductions) + "\n";
  if (!proof.leftOut.empty())
    text += "\n  Not proved, only checked within bounds: " + join(proof.leftOut, ", ") + "\n";
  if (proof.cutoff != ir::Cutoff::none)
    text += "\n  Not finished: " + cutoffText(proof.cutoff) + "\n";
  for (const prove::Result& result : proof.results) {
    if (result.failure)
      text += fmt::format("\n{}: {}\n{}", result.name, result.meaning, details(result));
  }
  return text;
}

void addProof(Json& json, const prove::Proof& proof) {
  json.update({{"results", Json::array()},
               {"pods", Json::array()},
               {"leftOut", proof.leftOut},
               {"reductions", reduce::namesOf(proof.reductions)}});
  if (proof.cutoff != ir::Cutoff::none) json["stoppedBy"] = nameOf(proof.cutoff);
  for (const prove::Result& result : proof.results) {
    Json entry{{"property", result.name},
               {"verdict", model::nameOf(result.verdict)},
               {"anySize", result.anySize}};
    if (const std::optional<prove::Failure>& failure = result.failure) {
      Json& shown = entry["failure"] = {
          {"pod", failure->subject}, {"lemma", failure->lemma}, {"action", failure->action}};
      for (const prove::Field& field : failure->fields) {
        shown["before"][field.name] = field.before;
        shown["after"][field.name] = field.after;
      }
    }
    if (result.violation && result.violation->trace)
      entry["path"] =
          storyJson(check::tell(*result.violation->trace->model, result.violation->trace->path));
    json["results"].push_back(std::move(entry));
  }
  for (const prove::Part& part : proof.parts) {
    json["pods"].push_back({{"pod", part.subject},
                            {"writtenLemmas", part.written},
                            {"inferredLemmas", part.inferred},
                            {"failedLemmas", part.unused}});
  }
}

std::vector<JunitCase> junitCases(const prove::Proof& proof) {
  using enum JunitCase::Status;
  std::vector<JunitCase> cases;
  for (const prove::Result& result : proof.results) {
    JunitCase& test = cases.emplace_back(JunitCase{"prove", result.name});
    if (result.verdict == prove::Verdict::proved) continue;
    test.status = result.failure ? failed : error;
    test.message = model::nameOf(result.verdict);
    test.details = details(result);
  }
  return cases;
}

}  // namespace podproof::report
