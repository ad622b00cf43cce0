#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "jobs/prove/prove.hpp"
#include "report/proof.hpp"
#include "support/files.hpp"

namespace podproof::cli {
namespace {

Exit proveCommand(const Arguments& arguments) {
  prove::Request request{
      arguments.cluster(), arguments.list("--property"), {}, arguments.has("--out")};
  std::vector<std::string> notes;
  for (const Target& target : targetsFrom(arguments.without("--property"), notes))
    request.pods.push_back(target.job.config.pod);
  printNotes(notes);
  if (request.certificates) makeFolder(arguments.text("--out"));
  const prove::Proof proof = prove::prove(request, limitsFrom(arguments));

  for (std::size_t i = 0; i < proof.parts.size(); ++i) {
    const prove::Part& part = proof.parts[i];
    if (part.certificate.empty()) continue;
    writeFile(
        std::filesystem::path(arguments.text("--out")) / fmt::format("proof-{:02}.smt2", i + 1),
        part.certificate);
  }
  if (arguments.has("--json")) {
    report::Json json = report::header(request.cluster);
    report::addProof(json, proof);
    report::print(json);
  } else {
    say("Induction on " + request.cluster.describe() +
        ", for any number of steps, restarts and faults\n" + report::proofText(proof));
  }
  if (arguments.has("--junit"))
    writeFile(arguments.text("--junit"), toJunit("podproof prove", report::junitCases(proof)));

  Exit exit = Exit::fine;
  for (const prove::Result& result : proof.results) {
    if (result.verdict != prove::Verdict::proved)
      exit = worse(
          exit, result.verdict == prove::Verdict::violated ? Exit::violated : Exit::inconclusive);
  }
  return exit;
}

const Registration proveRegistration(
    {"prove", "Prove the guarantees by induction, with no bound on steps, restarts or faults",
     clusterOptions(limitOptions(
         {{"MANIFEST", "", "Prove them for the pods in these files, in place of the built-in ones",
           true},
          {"--scenario", "S", "The same for the pods of a scenario", true},
          {"--property", "P", "Only this safety property (default: all that have a proof)", true},
          {"--out", "DIR", "Write certificates there, for any SMT solver to check"},
          junitOption(),
          jsonOption()})),
     proveCommand});

}  // namespace
}  // namespace podproof::cli
