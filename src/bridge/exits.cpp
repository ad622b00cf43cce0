#include "bridge/exits.hpp"

#include <algorithm>
#include <climits>

namespace podproof::bridge {
namespace {

using model::Exit;

/// The class that the reason alone names; `none` if it leaves that to the code.
Exit exitNamed(std::string_view reason) {
  if (reason == "ContainerCannotRun") return Exit::startError;  // Docker's
  for (const Exit exit : {Exit::success, Exit::error, Exit::lost, Exit::rebooted, Exit::startError,
                          Exit::oomKilled, Exit::reset}) {
    if (reason == endingOf(exit).reason) return exit;
  }
  return Exit::none;
}

/// `retryable`, `restartsAll`, or `error` if no rule names the code.
Exit classByRules(int code, const std::vector<kube::RestartRule>& rules) {
  for (const kube::RestartRule& rule : rules) {
    if (rule.matches(code)) return rule.restartsAll ? Exit::restartsAll : Exit::retryable;
  }
  return Exit::error;
}

}  // namespace

Exit exitOf(const kube::ContainerState& state, const std::vector<kube::RestartRule>& rules) {
  if (state.kind != kube::StateKind::terminated) return Exit::none;
  if (state.exitCode == 0) return state.reason.empty() ? Exit::invented : Exit::success;
  const Exit named = exitNamed(state.reason);
  // A runtime also says OOMKilled where only a child was killed, with any code.
  const bool byReason = named == Exit::oomKilled
                            ? classByRules(state.exitCode, rules) == classByRules(137, rules)
                            : named != Exit::none && named != Exit::success && named != Exit::error;
  return byReason ? named : classByRules(state.exitCode, rules);
}

bool reasonFitsCode(const kube::ContainerState& state) {
  const Exit named = exitNamed(state.reason);
  if (state.kind != kube::StateKind::terminated || named == Exit::none) return true;
  if (named == Exit::oomKilled) return true;
  if (named == Exit::success || named == Exit::lost || named == Exit::reset)
    return state.exitCode == endingOf(named).code;
  return state.exitCode != 0;
}

std::vector<Exit> exitsNamedBy(const std::vector<kube::RestartRule>& rules, bool all) {
  const Exit wanted = all ? Exit::restartsAll : Exit::retryable;
  std::vector<Exit> exits;
  for (const Exit exit :
       {Exit::success, Exit::lost, Exit::rebooted, Exit::startError, Exit::oomKilled}) {
    if (classByRules(endingOf(exit).code, rules) == wanted) exits.push_back(exit);
  }
  // Every code that a rule lists, and one that none does.
  std::vector<int> codes{INT_MAX};
  for (const kube::RestartRule& rule : rules)
    codes.insert(codes.end(), rule.exitCodes.begin(), rule.exitCodes.end());
  const auto someCodeIs = [&](Exit exit) {
    return std::ranges::any_of(
        codes, [&](int code) { return code != 0 && classByRules(code, rules) == exit; });
  };
  if (!someCodeIs(Exit::error) && classByRules(INT_MAX, rules) == wanted)
    exits.push_back(Exit::error);
  if (someCodeIs(wanted)) exits.push_back(wanted);
  return exits;
}

}  // namespace podproof::bridge
