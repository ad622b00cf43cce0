// How a run's findings differ from those of an earlier report.
#pragma once

#include <string>
#include <vector>

namespace podproof::baseline {

/// What stays the same when a finding comes again, as named parts.
using Identity = std::vector<std::pair<std::string, std::string>>;

struct Changes {
  std::vector<Identity> added;
  std::vector<Identity> fixed;
  /// How many of the baseline's are still there.
  std::size_t known = 0;
};

}  // namespace podproof::baseline
