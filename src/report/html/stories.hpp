// Pages on which runs of the model are stepped through. All text is escaped here.
#pragma once

#include "results/compare.hpp"
#include "results/story.hpp"

namespace podproof::html {

struct TitledStory {
  std::string title;
  /// Lines to show under the title.
  std::vector<std::string> notes;
  /// It may be empty.
  check::Story story;
};

std::string storiesPage(const std::string& title, const std::vector<TitledStory>& stories);
std::string checkPage(const std::vector<check::Run>& runs, const std::vector<std::string>& notes);
std::string comparePage(const compare::Comparison& comparison);

}  // namespace podproof::html
