// The one YAML loader. docs/inputs.md says what merge keys, aliases and repeated keys mean.
#pragma once

#include "support/fields/tree.hpp"

namespace podproof::yaml {

/// All that the aliases and merge keys of one text may copy.
constexpr std::size_t mostCopiedBytes = std::size_t{16} << 20U;

// The causes of a fault that exceeds a limit.
constexpr const char* tooManyCopies = "YAML aliases expand to more than 16 MiB, which is the limit";
constexpr const char* tooDeep = "nested too deeply";

/// Merge keys are resolved. A fault's cause quotes the text only after a colon.
std::shared_ptr<fields::Tree> parse(const std::string& file, const std::string& text);

/// For a whole file as people save it, which may also be JSON.
std::shared_ptr<fields::Tree> parseFile(const std::string& file, std::string text);

}  // namespace podproof::yaml
