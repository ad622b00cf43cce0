#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/releases/cluster.hpp"

namespace podproof::cli {

enum class Exit : std::uint8_t { fine = 0, violated = 1, badInput = 2, inconclusive = 3 };

struct Option {
  /// "--time" for an option, "FILE" for a positional argument.
  std::string name;
  /// What the value is called in the help. Empty for a flag or a positional argument.
  std::string value;
  std::string help;
  bool repeats = false;
  bool required = false;
  /// If the value may be left out, what stands for it then.
  const char* bare = nullptr;
};

/// What the user gave, by option name.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> given)
      : given_(std::move(given)) {}

  bool has(const std::string& name) const { return given_.contains(name); }
  std::vector<std::string> all(const std::string& name) const;
  /// All values, each split at commas.
  std::vector<std::string> list(const std::string& name) const;
  std::string text(const std::string& name, const std::string& fallback = {}) const;
  /// These throw InputError for a value that is no number in the range.
  std::optional<double> number(const std::string& name, double least, double most) const;
  std::optional<int> integer(const std::string& name, int least, int most) const;
  Arguments without(const std::string& name) const {
    Arguments rest = *this;
    rest.given_.erase(name);
    return rest;
  }
  /// With no values, it is not given.
  Arguments with(const std::string& name, std::vector<std::string> values) const {
    Arguments changed = without(name);
    if (!values.empty()) changed.given_[name] = std::move(values);
    return changed;
  }
  /// From `clusterOptions`.
  model::Cluster cluster() const;
  /// With the given --feature-gates and --set.
  model::Cluster overridden(model::Cluster cluster) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  Exit (*run)(const Arguments&);
};

/// A command's file defines one of these at namespace scope.
struct Registration {
  explicit Registration(Command command);
};

std::map<std::string, Command>& commands();

Option jsonOption();
Option baselineOption();
Option gatesOption();
/// --kubelet, --control-plane and --set, followed by `others`.
std::vector<Option> clusterOptions(const std::vector<Option>& others);

}  // namespace podproof::cli
