option(PODPROOF_FUZZ "Link the libFuzzer target; tests/fuzz/run sets this" OFF)

# Every build compiles it, so that it cannot fall behind the readers.
add_library(fuzz_readers_target OBJECT readers.cpp)
target_link_libraries(fuzz_readers_target PUBLIC podproof_audit)

if(PODPROOF_FUZZ)
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_readers_target)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
