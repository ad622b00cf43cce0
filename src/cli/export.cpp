#include "jobs/check/export.hpp"

#include <fmt/core.h>

#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "model/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

check::Job jobToExport(const Arguments& arguments) {
  std::vector<std::string> notes;
  const std::vector<Target> targets = targetsFrom(arguments, notes);
  if (targets.empty())
    throw InputError(
        "export: give a manifest or --scenario; `podproof list scenarios` has the choices");
  const int pod = arguments.integer("--pod", 1, static_cast<int>(targets.size())).value_or(1);
  if (targets.size() > 1 && !arguments.has("--pod"))
    notes.push_back(
        fmt::format("this is the first of {} pods; --pod picks another", targets.size()));
  printNotes(notes);

  const Target& target = targets[static_cast<std::size_t>(pod) - 1];
  check::Job job = target.job;
  // The narrowest bounds in which the faults that are named can happen.
  const bool takesFault = arguments.has("--faults") && !arguments.has("--max-faults");
  if (!target.ladder.empty())
    job.config.bounds = target.ladder[std::min<std::size_t>(takesFault ? 1 : 0, target.needed)];
  if (!arguments.has("--reduce")) job.without = reduce::allReductions();
  return job;
}

Exit exportCommand(const Arguments& arguments) {
  const auto format = within("--format", [&] {
    return model::valueNamed<check::Language>("format", arguments.text("--format"));
  });
  if (arguments.has("--depth") && format != check::Language::smt2)
    throw InputError("--depth: only the format smt2 has a depth");
  if (arguments.has("--reduce") && arguments.has("--no-reduce"))
    throw InputError("--reduce: contradicts --no-reduce");
  const std::size_t depth =
      arguments.integer("--depth", 0, 1000).value_or(check::defaultDepthOf(check::Engine::z3));

  say(check::exported(jobToExport(arguments), format, depth));
  return Exit::fine;
}

const Registration exportRegistration(
    {"export", "Print the model of a scenario or manifest for SPIN, Rumur or an SMT solver",
     clusterOptions(targetOptions({{"--format", "promela|murphi|smt2", "The language", false, true},
                                   {"--pod", "N", "Which of several pods (default: 1)"},
                                   {"--reduce", "", "Apply the exact reductions (default: none)"},
                                   {"--depth", "N", "For smt2: the longest run (default: 40)"}})),
     exportCommand});

}  // namespace
}  // namespace podproof::cli
