#pragma once

#include <cstddef>
#include <iosfwd>

namespace podproof::protocol {

/// Answers each line of `in` with one flushed line, and returns how many lines were bad.
/// Throws InputError if `in` cannot be read or `out` cannot be written.
std::size_t serve(std::istream& in, std::ostream& out);

}  // namespace podproof::protocol
