find_package(ZLIB REQUIRED)

podproof_tests(pod USES pod LABELS memory)
target_link_libraries(pod_tests PRIVATE ZLIB::ZLIB)
target_compile_definitions(pod_tests PRIVATE DATA_DIR="${PROJECT_BINARY_DIR}/data"
  SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}/scratch")
