podproof_tests(status USES status LABELS memory threads)
target_include_directories(status_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
