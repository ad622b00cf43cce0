#include "report/html/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace podproof::html {
namespace {

using check::Copy;
using check::Story;
using Lanes = std::vector<std::string_view>;

struct Arrow {
  std::string_view from;
  std::string_view to;
};

std::string textBefore(const Story& story, std::size_t scene, std::size_t copy) {
  const std::vector<Copy>& copies = scene == 0 ? story.start : story.scenes[scene - 1].copies;
  return copy < copies.size() ? copies[copy].text : "";
}

std::vector<Arrow> arrowsOf(const Story& story, std::size_t index) {
  const check::Scene& scene = story.scenes[index];
  std::vector<Arrow> arrows;
  for (std::size_t i = 0; i < scene.copies.size(); ++i) {
    const Copy& copy = scene.copies[i];
    if (copy.text.empty() || copy.text == textBefore(story, index, i)) continue;
    if (!copy.readFrom.empty()) arrows.push_back({copy.readFrom, scene.actor});
    if (!copy.writtenTo.empty()) arrows.push_back({scene.actor, copy.writtenTo});
  }
  std::erase_if(arrows, [](const Arrow& arrow) { return arrow.from == arrow.to; });
  return arrows;
}

/// From the node to the API, as a status travels. Whoever else acts comes last.
Lanes lanesOf(const Story& story) {
  using namespace model::actor;
  Lanes used;
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    used.emplace_back(story.scenes[i].actor);
    for (const auto& [from, to] : arrowsOf(story, i)) used.insert(used.end(), {from, to});
  }
  Lanes lanes{node,     container, runtime,        prober, kubelet,
              syncLoop, worker,    "status cache", writer, "API server"};
  std::erase_if(lanes, [&](std::string_view lane) { return std::ranges::count(used, lane) == 0; });
  for (const std::string_view lane : used) {
    if (std::ranges::count(lanes, lane) == 0) lanes.push_back(lane);
  }
  return lanes;
}

Markup div(const std::string& classes, const Markup& content) {
  return element("div", {{"class", classes}}, content);
}

Markup row(const Story& story, std::size_t index, const Lanes& lanes, bool violates) {
  const check::Scene& scene = story.scenes[index];
  const auto placeOf = [&](std::string_view lane) {
    return std::ranges::find(lanes, lane) - lanes.begin();
  };
  Markup track;
  for (const Arrow& arrow : arrowsOf(story, index)) {
    const auto from = placeOf(arrow.from);
    const auto to = placeOf(arrow.to);
    track += element(
        "i",
        {{"class", from < to ? "arrow right" : "arrow left"},
         {"style", fmt::format("--lane:{};--span:{}", std::min(from, to), std::abs(to - from))}},
        {});
  }
  track += element("b", {{"style", fmt::format("--lane:{}", placeOf(scene.actor))}},
                   std::to_string(index + 1));

  Markup words =
      element("strong", scene.actor) + " " + scene.text + " " + element("small", scene.source);
  if (!scene.upstream.empty()) words += div("upstream", element("code", scene.upstream));
  if (scene.api != (index == 0 ? "Pending" : story.scenes[index - 1].api))
    words += div("shown", "API shows: " + scene.api);
  if (violates) words += div("violation", "This step breaks the property.");
  if (story.loop == index) words = div("loop", "From here, the steps repeat for ever.") + words;
  return element("li", {{"class", scene.fault ? "step fault" : "step"}},
                 div("track", track) + div("words", words));
}

Markup copiesAt(const Story& story, std::size_t index) {
  const std::vector<Copy>& copies = story.scenes[index].copies;
  Markup cards;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const auto isEmpty = [&](const check::Scene& scene) {
      return i >= scene.copies.size() || scene.copies[i].text.empty();
    };
    if (std::ranges::all_of(story.scenes, isEmpty)) continue;
    const std::string before = textBefore(story, index, i);
    const std::string& now = copies[i].text;
    cards += div(
        now == before || now.empty() ? "copy" : "copy changed",
        element("dt", copies[i].place) +
            element("dd", now.empty() ? element("small", "not in use") : withChanges(now, before)));
  }
  return element("dl", {{"class", "copies"}, {"hidden", ""}}, cards);
}

}  // namespace

Markup diagram(const Story& story, bool violates) {
  if (story.scenes.empty()) return {};
  const Lanes lanes = lanesOf(story);
  Markup names;
  for (const std::string_view lane : lanes) names += element("span", lane);
  Markup rows;
  Markup copies;
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    rows += row(story, i, lanes, violates && !story.loop && i + 1 == story.scenes.size());
    copies += copiesAt(story, i);
  }
  const Markup controls =
      element("button", {{"data-move", "-1"}}, "Back") +
      element("button", {{"data-move", "1"}}, "Next") + element("output", {}) +
      element("small", "Keys: left and right, or k and j; Home, End. Changes are marked.");
  const Markup ending = story.loop == story.scenes.size()
                            ? div("loop", "Nothing more has to happen: it stays so for ever.")
                            : Markup();
  return element("div",
                 {{"class", "story"},
                  {"tabindex", "0"},
                  {"role", "group"},
                  {"aria-label", "Steps"},
                  {"style", fmt::format("--lanes:{}", lanes.size())}},
                 div("lanes", names) + element("ol", rows) + ending +
                     div("panel", div("controls", controls) + copies));
}

}  // namespace podproof::html
