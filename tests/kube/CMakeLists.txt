find_package(ZLIB REQUIRED)

podproof_tests(kube USES kube LABELS memory)
target_link_libraries(kube_tests PRIVATE ZLIB::ZLIB)
target_compile_definitions(kube_tests PRIVATE DATA_DIR="${PROJECT_BINARY_DIR}/data"
  SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}/scratch")
