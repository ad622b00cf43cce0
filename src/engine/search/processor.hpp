#pragma once

namespace podproof::search {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto withWideVectors(const Work& work) {
  return work();
}
#endif

/// Calls `work`, with all that it calls inlined and compiled for what the processor has.
template <class Work>
[[gnu::flatten]] auto atFullSpeed(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return withWideVectors(work);
#endif
  return work();
}

}  // namespace podproof::search
