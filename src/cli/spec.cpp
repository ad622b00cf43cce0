#include "jobs/spec/spec.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "cli/limits.hpp"
#include "formats/seal.hpp"
#include "report/dot.hpp"
#include "report/specification.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using std::filesystem::path;

constexpr const char* textFile = "specification.md";

/// Empty if it cannot be read.
std::string contentOf(const path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// All that the specification depends on.
std::string sourcesOfSpecification() {
  return report::specificationFrame(spec::scope()) + spec::fingerprints();
}

void write(const spec::Specification& found, const path& folder) {
  const spec::Scope scope = spec::scope();
  const std::string sources = sourcesOfSpecification();
  const std::vector<std::string> files = report::pictureFiles(scope);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string svg = within("the pictures need Graphviz: dot", [&] {
      return ChildProcess("dot -Tsvg", std::chrono::minutes(1))
          .filter(report::toDot(found.pictures[i]));
    });
    writeFile(folder / files[i], spec::sealed(svg, sources));
  }
  writeFile(folder / textFile, spec::sealed(report::specificationText(scope, found), sources));
}

Exit checkSeals(const std::vector<std::string>& folders) {
  const std::string sources = sourcesOfSpecification();
  std::vector<std::string> names = report::pictureFiles(spec::scope());
  names.emplace_back(textFile);
  Exit exit = Exit::fine;
  for (const path folder : folders) {
    for (const std::string& name : names) {
      if (spec::isSealed(contentOf(folder / name), sources)) continue;
      say(fmt::format("{} is stale; run: podproof spec --out {}\n",
                      printable((folder / name).string()), printable(folder.string())));
      exit = Exit::violated;
    }
  }
  return exit;
}

Exit specCommand(const Arguments& arguments) {
  const std::vector<std::string> checked = arguments.all("--check");
  for (const std::string& folder : checked) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error))
      throw InputError("--check: '" + printable(folder) + "' is not a folder");
  }
  if (arguments.has("--out")) {
    if (!checked.empty()) throw InputError("--out and --check cannot be used together");
    makeFolder(arguments.text("--out"));
    checkWritable(path(arguments.text("--out")) / textFile);
  }
  if (!checked.empty()) return checkSeals(checked);
  const std::optional<spec::Specification> specification =
      spec::generate(Progress(limitsFrom(arguments), "spec").limits());
  if (!specification) {
    std::fputs("podproof: inconclusive: a search was cut off, so there is no specification\n",
               stderr);
    return Exit::inconclusive;
  }
  if (arguments.has("--out")) {
    write(*specification, arguments.text("--out"));
  } else {
    say(report::specificationText(spec::scope(), *specification));
  }
  return Exit::fine;
}

const Registration specRegistration(
    {"spec", "Generate the lifecycle's specification from the model",
     limitOptions({{"--out", "DIR", "Write specification.md and its pictures there"},
                   {"--check", "DIR", "Exit with 1 if the ones there are stale", true}}),
     specCommand});

}  // namespace
}  // namespace podproof::cli
