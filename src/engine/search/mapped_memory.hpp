#pragma once

#include <cstddef>

namespace podproof::search {

/// Zeroed memory on huge pages, which costs nothing until it is touched.
class MappedMemory {
 public:
  /// Throws std::bad_alloc.
  explicit MappedMemory(std::size_t bytes);
  ~MappedMemory();
  MappedMemory(const MappedMemory&) = delete;
  MappedMemory& operator=(const MappedMemory&) = delete;

  void* data() const { return data_; }

 private:
  void* data_;
  std::size_t bytes_;
};

}  // namespace podproof::search
