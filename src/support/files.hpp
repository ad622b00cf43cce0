#pragma once

#include <string>

namespace podproof {

// These throw InputError.

/// A regular file is replaced whole or not at all.
void writeFile(const std::string& path, const std::string& content);
/// Fails now if `writeFile` would, so that no long search is lost.
void checkWritable(const std::string& path);
void makeFolder(const std::string& path);

/// `text` with all but letters, digits, '.' and '-' replaced, and not too long for a file's name.
std::string safeFileName(std::string text);

}  // namespace podproof
