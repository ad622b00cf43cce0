#pragma once

#include <deque>
#include <map>

#include "kube/event.hpp"
#include "report/audit/report.hpp"

namespace podproof::html {

/// An audit as a page: for each pod, the changes of its status, with the findings among them. A
/// stream can be endless, so only so much is kept, and the page says what was left out.
class Timelines {
 public:
  void add(const kube::Event& event, const std::vector<audit::Finding>& findings);
  std::string page(const audit::Outcome& outcome) const;

  struct Entry {
    std::uint64_t event = 0;
    kube::Time time = 0;
    kube::Phase phase = kube::Phase::none;
    std::string status;
    std::vector<audit::Finding> findings;
    /// Entries before this one were left out.
    bool afterGap = false;
  };
  struct Timeline {
    std::string name;
    std::string uid;
    std::vector<Entry> entries;
    std::optional<audit::Severity> worst;
    std::size_t findings = 0;
  };

 private:
  Timeline& timelineOf(const std::string& name, const std::string& uid);
  void addFinding(const audit::Finding& finding);

  std::map<std::string, Timeline> pods_;
  /// Pods as they came. The first that still has no finding makes room for a new one.
  std::deque<std::string> arrivals_;
  std::size_t podsWithFindings_ = 0;
  std::uint64_t findingsKept_ = 0;
};

}  // namespace podproof::html
