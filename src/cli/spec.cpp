#include "spec/spec.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "cli/limits.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using std::filesystem::path;

constexpr const char* textFile = "specification.md";

/// Graphviz's versions draw differently, so a picture ends with a hash of its source: FNV-1a.
std::string sealOf(const std::string& dot) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : dot) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("<!-- podproof spec {:016x} -->\n", hash);
}

/// Empty if it cannot be read.
std::string contentOf(const path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

void write(const spec::Specification& specification, const path& folder) {
  for (const auto& picture : specification.pictures) {
    const std::string svg = within("the pictures need Graphviz: dot", [&] {
      return ChildProcess("dot -Tsvg", std::chrono::minutes(1)).filter(picture.second);
    });
    writeFile(folder / picture.first, svg + sealOf(picture.second));
  }
  writeFile(folder / textFile, specification.markdown);
}

Exit compareWith(const spec::Specification& specification, const path& folder) {
  std::vector<std::string> stale;
  if (contentOf(folder / textFile) != specification.markdown) stale.emplace_back(textFile);
  for (const auto& [name, dot] : specification.pictures) {
    if (!contentOf(folder / name).ends_with(sealOf(dot))) stale.push_back(name);
  }
  for (const std::string& name : stale) {
    say(fmt::format("{} is stale; run: podproof spec --out {}\n",
                    printable((folder / name).string()), printable(folder.string())));
  }
  return stale.empty() ? Exit::fine : Exit::violated;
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
  const std::optional<spec::Specification> specification =
      spec::generate(Progress(limitsFrom(arguments), "spec").limits());
  if (!specification) {
    std::fputs("podproof: inconclusive: a search was cut off, so there is no specification\n",
               stderr);
    return Exit::inconclusive;
  }
  if (arguments.has("--out")) write(*specification, arguments.text("--out"));
  if (!arguments.has("--out") && checked.empty()) say(specification->markdown);
  Exit exit = Exit::fine;
  for (const std::string& folder : checked) exit = worse(exit, compareWith(*specification, folder));
  return exit;
}

const Registration registration(
    {"spec", "Generate the lifecycle's specification from the model",
     limitOptions({{"--out", "DIR", "Write specification.md and its pictures there"},
                   {"--check", "DIR", "Exit with 1 if the ones there are stale", true}}),
     specCommand});

}  // namespace
}  // namespace podproof::cli
