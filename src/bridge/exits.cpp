#include "bridge/exits.hpp"

#include <algorithm>

namespace podproof::bridge {
namespace {

using model::Exit;

/// The class that the reason alone names; `none` if it leaves that to the code.
Exit exitNamed(std::string_view reason) {
  if (reason == "ContainerCannotRun") return Exit::startError;  // Docker's
  for (const Exit exit :
       {Exit::success, Exit::error, Exit::lost, Exit::rebooted, Exit::startError}) {
    if (reason == endingOf(exit).reason) return exit;
  }
  return Exit::none;
}

}  // namespace

Exit exitOf(const kube::ContainerState& state, const std::vector<kube::RestartRule>& rules) {
  if (state.kind != kube::StateKind::terminated) return Exit::none;
  if (state.exitCode == 0) return state.reason.empty() ? Exit::invented : Exit::success;
  const Exit named = exitNamed(state.reason);
  if (named == Exit::lost || named == Exit::rebooted || named == Exit::startError) return named;
  const auto matches = [&](const kube::RestartRule& rule) { return rule.matches(state.exitCode); };
  return std::ranges::any_of(rules, matches) ? Exit::retryable : Exit::error;
}

bool reasonFitsCode(const kube::ContainerState& state) {
  const Exit named = exitNamed(state.reason);
  if (state.kind != kube::StateKind::terminated || named == Exit::none) return true;
  if (named == Exit::success || named == Exit::lost) return state.exitCode == endingOf(named).code;
  return state.exitCode != 0;
}

std::vector<Exit> exitsNamedBy(const std::vector<kube::RestartRule>& rules) {
  std::vector<Exit> exits;
  const auto add = [&](Exit exit, bool named) {
    if (named && std::ranges::count(exits, exit) == 0) exits.push_back(exit);
  };
  for (const kube::RestartRule& rule : rules) {
    for (const Exit exit : {Exit::success, Exit::lost, Exit::rebooted, Exit::startError})
      add(exit, rule.matches(endingOf(exit).code));
    add(Exit::retryable,
        rule.negated || std::ranges::any_of(rule.exitCodes, [](int code) { return code != 0; }));
  }
  return exits;
}

}  // namespace podproof::bridge
