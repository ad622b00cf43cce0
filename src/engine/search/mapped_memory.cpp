#include "engine/search/mapped_memory.hpp"

#include <sys/mman.h>

#include <new>

namespace podproof::search {

MappedMemory::MappedMemory(std::size_t bytes)
    : data_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
      bytes_(bytes) {
  if (data_ == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  madvise(data_, bytes, MADV_HUGEPAGE);             // only a hint
}

MappedMemory::~MappedMemory() { munmap(data_, bytes_); }

}  // namespace podproof::search
