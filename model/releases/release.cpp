#include "model/releases/release.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::model {
namespace {

constexpr int oldestMinor = 5;
constexpr int newestMinor = 37;

struct FixedReport {
  int number;
  std::string_view release;
};
constexpr std::array<FixedReport, 2> fixedReports{{{41580, "1.8"}, {125370, "1.31"}}};

const SwitchInfo& rowOf(Switch which) { return switchTable()[static_cast<std::size_t>(which)]; }

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool readNumber(std::string_view& text, int& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() && number >= 0;
}

std::optional<Version> parseVersion(std::string_view text) {
  Version version;
  skip(text, "v");
  if (!skip(text, "1.") || !readNumber(text, version.minor)) return {};
  if (skip(text, ".") && !readNumber(text, version.patch)) return {};
  if (!text.empty() && text[0] != '-' && text[0] != '+') return {};
  for (const std::string_view stage : {"-alpha", "-beta", "-rc"}) {
    // "-rc.1" is a candidate; "-rcloud" is a vendor.
    if (std::string_view rest = text; skip(rest, stage) && (rest.empty() || rest[0] < 'a')) {
      version.released = false;
    }
  }
  return version;
}

bool reaches(const SwitchInfo& info, Version version) {
  return std::ranges::any_of(info.since, [&](std::string_view text) {
    const Version since = parseVersion(text).value();
    return version >= since && (text == info.since.front() || version.minor == since.minor);
  });
}

/// The last patch that changed anything, which stands for all later ones.
Version newestOf(int minor) {
  Version newest{minor};
  for (const SwitchInfo& info : switchTable()) {
    for (const std::string_view text : info.since) {
      const Version since = parseVersion(text).value();
      if (since.minor == minor) newest = std::max(newest, since);
    }
  }
  return newest;
}

std::optional<Version> versionIn(std::string_view text) {
  if (!text.ends_with(".x") || std::ranges::count(text, '.') != 2) return parseVersion(text);
  const std::optional<Version> line = parseVersion(text.substr(0, text.size() - 2));
  return line ? std::optional(newestOf(line->minor)) : std::nullopt;
}

}  // namespace

bool isUpcoming(const SwitchInfo& info) {
  return !info.since.empty() && parseVersion(info.since.front()).value().minor > newestMinor;
}

Release::Release() : name_("reference") {
  for (const SwitchInfo& info : switchTable()) set(info.id, !isUpcoming(info));
}

Release Release::parse(std::string_view text) {
  Release release;
  if (text == release.name_) return release;
  const std::optional<Version> version = text == "latest" ? newestOf(newestMinor) : versionIn(text);
  if (!version || version->minor < oldestMinor || version->minor > newestMinor) {
    throw InputError(fmt::format(
        "unknown release '{}'; valid choices: 1.{} to 1.{} (as in 1.17, 1.17.2, 1.17.x or "
        "v1.29.4-eks-1a2b), latest or reference",
        printable(text), oldestMinor, newestMinor));
  }
  release.version_ = version;
  release.name_ =
      fmt::format("1.{}.{}{}", version->minor, version->patch, version->released ? "" : "-beta");
  for (const SwitchInfo& info : switchTable()) release.set(info.id, reaches(info, *version));
  return release;
}

std::vector<Release> Release::landmarks() {
  std::set<Version> versions;
  for (int minor = oldestMinor; minor <= newestMinor; ++minor) versions.insert({minor});
  for (const SwitchInfo& info : switchTable()) {
    if (isUpcoming(info)) continue;
    for (const std::string_view since : info.since) versions.insert(parseVersion(since).value());
  }
  std::vector<Release> releases;
  releases.reserve(versions.size() + 1);
  for (const Version& version : versions) {
    releases.push_back(parse(fmt::format("1.{}.{}", version.minor, version.patch)));
  }
  releases.emplace_back();
  return releases;
}

Release Release::firstToOffer(Switch which) {
  const SwitchInfo& info = rowOf(which);
  if (!info.gatedSince.empty()) return parse(info.gatedSince);
  return info.since.empty() ? Release() : parse(info.since.front());
}

int Release::minor() const { return version_ ? version_->minor : newestMinor; }

bool Release::offers(Switch which) const {
  if (has(which)) return true;
  const SwitchInfo& info = rowOf(which);
  // Where the change is the default, it was turned off by hand, and stays off.
  if (!version_ || info.gatedSince.empty() || reaches(info, *version_)) return false;
  return version_->minor >= parseVersion(info.gatedSince).value().minor;
}

std::string describeRange(const Release& first, const Release& last, const Release* next) {
  const int minor = last.version().value_or(Version()).minor;
  const std::optional<Version> following = next != nullptr ? next->version() : std::nullopt;
  const bool endsInMinor = following && following->minor == minor;
  return fmt::format("{} to 1.{}.{}", first.name(), minor,
                     endsInMinor ? std::to_string(following->patch - 1) : "x");
}

std::string_view fixedInText(int report) {
  for (const FixedReport& fixed : fixedReports) {
    if (fixed.number == report) return fixed.release;
  }
  return {};
}

std::optional<Release> releaseThatFixed(int report) {
  const std::string_view text = fixedInText(report);
  if (text.empty()) return {};
  return Release::parse(text);
}

}  // namespace podproof::model
