#include "report/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/names.hpp"
#include "report/text.hpp"
#include "support/files.hpp"

namespace podproof::report {
namespace {

/// Entities, since a tracker also makes links of `#1`, `@name` and addresses.
std::string inMarkdown(std::string_view text) {
  constexpr std::string_view reserved = "\\`*_[]<>&|~#@!$/";
  std::string result;
  for (const char letter : printable(text)) {
    result += reserved.find(letter) == std::string_view::npos
                  ? std::string(1, letter)
                  : fmt::format("&#{};", static_cast<int>(letter));
  }
  return result;
}

std::string shellWord(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,=/";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : printable(word))
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string stepList(const check::Story& story) {
  std::string text;
  std::string api = "Pending";
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    const check::Scene& scene = story.scenes[i];
    text += fmt::format("{}. The {} {}.", i + 1, scene.actor, inMarkdown(scene.text));
    if (!scene.upstream.empty()) text += fmt::format(" (`{}`)", scene.upstream);
    if (scene.api != api) text += "\n    - API: " + inMarkdown(scene.api);
    text += "\n";
    api = scene.api;
  }
  if (story.loop == story.scenes.size()) return text + "\nIt stays so for ever.\n";
  if (story.loop)
    return text + fmt::format("\nThe steps from {} on repeat for ever.\n", *story.loop + 1);
  return text + fmt::format("\nStep {} breaks the property.\n", story.scenes.size());
}

std::string releaseList(const std::vector<check::Verdict>& verdicts) {
  const std::vector<model::Release> releases = model::Release::landmarks();
  std::string text;
  for (const auto& [verdict, label] : {std::pair{check::Verdict::violated, "Violated on"},
                                       {check::Verdict::holds, "Holds on"},
                                       {check::Verdict::inconclusive, "Not decided for"}}) {
    std::vector<bool> chosen;
    chosen.reserve(verdicts.size());
    for (const check::Verdict each : verdicts) chosen.push_back(each == verdict);
    if (std::ranges::count(chosen, true) > 0)
      text += fmt::format("- {} {}\n", label, rangesText(releases, chosen));
  }
  return text;
}

}  // namespace

std::string filingMarkdown(const Filing& filing) {
  const check::Result& result = filing.result;
  const model::Config& config = result.trace->model->config();
  const check::Story story = check::tell(*result.trace->model, result.trace->path);
  std::string text = fmt::format("## `{}` is violated on {}\n\n### What happened?\n\n",
                                 safeFileName(std::string(result.property->name)),
                                 inMarkdown(config.cluster.describe()));
  if (!story.scenes.empty()) {
    text += fmt::format("- The API shows: {}\n- In truth: {}\n\n",
                        inMarkdown(story.scenes.back().api), inMarkdown(story.scenes.back().truth));
  }
  text += stepList(story);
  const model::Standing standing = result.property->standing;
  text +=
      fmt::format("\n### What did you expect to happen?\n\n{} podproof takes this as {}.\n",
                  inMarkdown(result.property->meaning),
                  standing == model::Standing::guarantee ? "a guarantee"
                  : standing == model::Standing::rule    ? "a rule of the user's own"
                                                         : "a common assumption, and no guarantee");
  if (result.diagnosis) text += "\n### Cause and fix\n\n";
  for (const std::string& line : diagnosisLines(result))
    text +=
        (line.starts_with("  ") ? "  - " + inMarkdown(line.substr(2)) : "- " + inMarkdown(line)) +
        "\n";
  text += "\n### Releases\n\nFor this pod, with the faults of these steps:\n\n" +
          releaseList(filing.verdicts);

  std::vector<std::string> words(filing.command.size());
  std::ranges::transform(filing.command, words.begin(), shellWord);
  return text +
         fmt::format(
             "\n### How can we reproduce it?\n\n"
             "This is a run of podproof's model of the kubelet, with {}. The pod is {}.\n\n"
             "```yaml\n{}```\n\nThis finds the steps, and forces them on a real kubelet:\n\n"
             "```sh\n{} --out traces\nsudo podproof-lab reproduce traces/TRACE --k8s DIR --out "
             "recordings\n```\n",
             inMarkdown(result.bounds.describe()), inMarkdown(config.pod.describe()),
             filing.manifest, join(words, " "));
}

}  // namespace podproof::report
