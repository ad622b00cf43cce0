// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>

#include "cli/outputs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

void declare(CLI::App& app, const Command& command) {
  CLI::App* sub = app.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) {
    const bool positional = !option.name.starts_with("-");
    if (!positional && option.value.empty()) {
      sub->add_flag(option.name)->description(option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* added = sub->add_option(option.name)->description(option.help);
    added->type_name(option.value)->required(option.required);
    if (option.bare != nullptr) added->expected(0, 1)->default_str(option.bare);
    if (option.repeats) added->take_all();
    if (option.repeats && positional) added->expected(1, -1)->allow_extra_args();
  }
}

Exit run(int argc, char** argv) {
  CLI::App app("A model checker for the Kubernetes pod and container lifecycle", "podproof");
  app.set_version_flag("--version", "podproof " PODPROOF_VERSION);
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const auto& [name, command] : commands()) {
    declare(app, command);
    names.push_back(name);
  }
  if (argc > 1 && argv[1][0] != '-' && !commands().contains(argv[1])) {
    throwUnknown("command", argv[1], names);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::fine;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "; --help lists the options");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return Exit::badInput;
  }

  const CLI::App* sub = app.get_subcommands().front();
  const Command& command = commands().at(sub->get_name());
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : command.options) {
    const CLI::Option* parsed = sub->get_option(option.name);
    if (parsed->count() > 0) given[option.name] = parsed->results();
  }
  const Arguments arguments(std::move(given));
  protectInputs(command, arguments);
  const Exit status = command.run(arguments);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw InputError("cannot write to standard output");
  }
  return status;
}

}  // namespace
}  // namespace podproof::cli

int main(int argc, char** argv) {
  using podproof::cli::Exit;
  try {
    return static_cast<int>(podproof::cli::run(argc, argv));
  } catch (const podproof::InputError& error) {
    std::fprintf(stderr, "podproof: %s\n", error.what());
    return static_cast<int>(Exit::badInput);
  } catch (const std::bad_alloc&) {
    std::fputs("podproof: out of memory; nothing further was established\n", stderr);
    return static_cast<int>(Exit::inconclusive);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "podproof: internal error: %s\n", error.what());
    return static_cast<int>(Exit::inconclusive);
  }
}
