#pragma once

#include <cstddef>
#include <functional>

namespace podproof::search {

/// The number of threads that `requested` stands for; 0 means every core that we may run on.
unsigned threadCount(unsigned requested);

/// Calls `work(thread, item)` for the items from `first` on, in order, while `proceed(thread)` is
/// true. The caller is thread 0. Returns the first item that was not done.
std::size_t inParallel(unsigned threads, std::size_t first, std::size_t end,
                       const std::function<bool(unsigned)>& proceed,
                       const std::function<void(unsigned, std::size_t)>& work);

}  // namespace podproof::search
