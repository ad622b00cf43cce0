#include "jobs/check/belief_judge.hpp"

#include <utility>

#include "bridge/whole/known_fields.hpp"
#include "engine/ir/limits.hpp"

namespace podproof::check {

std::optional<Breach> BeliefJudge::judge(const model::Api* before, const model::Api& after) const {
  if (!rule_.usesOldSelf) return tryAnswers(nullptr, after, {});
  if (before != nullptr) {
    if (std::optional<Breach> breach = tryAnswers(before, after, {})) return breach;
  }
  if (!after.present().value()) return {};
  // Anyone can change a label at any time.
  std::optional<Breach> breach = tryAnswers(&after, after, {});
  if (breach) breach->byTouch = true;
  return breach;
}

std::optional<Breach> BeliefJudge::tryAnswers(const model::Api* before, const model::Api& after,
                                              bridge::Choices choices) const {
  ir::checkpoint();
  bridge::Versions versions = fresh_;
  choices.version = 0;
  const std::string old = before != nullptr ? versions.next(*before, "", 0, choices) : "";
  choices.version = 1;
  const std::string self = versions.next(after, "", 1, choices);

  for (const auto& [question, usual] : std::exchange(choices.open, {})) {
    const std::vector<std::string> answers = bridge::answersFor(rule_, question, usual);
    if (answers.size() == 1) continue;
    for (const std::string& answer : answers) {
      choices.answers[question] = answer;
      if (std::optional<Breach> breach = tryAnswers(before, after, choices)) return breach;
    }
    return {};
  }
  const std::optional<cel::Pod> oldSelf = old.empty() ? std::nullopt : std::optional(cel::Pod(old));
  const cel::Verdict verdict = cel::judge(rule_, cel::Pod(self), oldSelf ? &*oldSelf : nullptr);
  if (verdict.holds) return {};
  return Breach{std::move(choices), false, verdict.error};
}

}  // namespace podproof::check
