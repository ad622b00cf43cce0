#include "cli/outputs.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <set>

#include "kube/document.hpp"
#include "kube/reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

namespace fs = std::filesystem;

bool isOutput(const Option& option) {
  return option.value == "FILE" && (option.name == "--junit" || option.name == "--html" ||
                                    option.name == "--markdown" || option.name == "--out");
}

bool isInput(const Option& option) {
  return !isOutput(option) &&
         (!option.name.starts_with("-") || option.value == "FILE" || option.name == "--scenario");
}

bool holdsInput(const fs::path& file) {
  std::string start;
  std::ifstream(file) >> std::setw(8) >> start;
  // Nothing, or an earlier report or drawing.
  if (start.empty() || start.starts_with('<') || start == "digraph" || start == "##") return false;
  // So that a damaged file is kept too.
  if (std::set<fs::path>{".json", ".jsonl", ".yaml", ".yml", ".gz"}.contains(file.extension()))
    return true;
  struct Found {};
  try {
    kube::readEvents({file}, [](const kube::Event&) { throw Found(); });
  } catch (const Found&) {
    return true;
  } catch (const InputError&) {
    // No stream, but perhaps a manifest.
  }
  try {
    return std::ranges::any_of(kube::readDocuments(file), [](const kube::Value& document) {
      return document.isList() ||
             (document.isMap() &&
              (document["kind"].present() || document["#meta"].present() ||
               document["podproofScenario"].present() || document["podproofRules"].present()));
    });
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void protectInputs(const Command& command, const Arguments& arguments) {
  std::map<fs::path, std::string> writers;
  for (const Option& output : command.options) {
    const std::string path = arguments.text(output.name);
    std::error_code error;
    // A terminal or a pipe holds nothing that could be lost.
    if (!isOutput(output) || path.empty() || path == "-" || fs::is_other(path, error)) continue;
    const auto refuse = [&](const std::string& cause) {
      throw InputError(output.name + ": '" + printable(path) + "' " + cause +
                       "; nothing was written. Name another file after " + output.name);
    };
    const auto [first, isNew] =
        writers.emplace(fs::weakly_canonical(fs::absolute(path, error), error), output.name);
    if (!isNew) refuse("is also the file of " + first->second);
    for (const Option& input : command.options) {
      for (const std::string& given : arguments.all(input.name)) {
        if (isInput(input) && fs::equivalent(given == "-" ? "/dev/stdin" : given, path, error))
          refuse("is an input of this command");
      }
    }
    if (fs::is_regular_file(path, error) && holdsInput(path))
      refuse("holds a stream, a manifest or a trace");
  }
}

}  // namespace podproof::cli
