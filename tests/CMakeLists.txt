find_package(doctest REQUIRED)

add_library(podproof_test_main STATIC main.cpp)
target_link_libraries(podproof_test_main PUBLIC doctest::doctest)
target_compile_definitions(podproof_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(podproof_test_main PRIVATE -O0)

add_custom_target(memory_tests)
add_custom_target(threads_tests)
podproof_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR})
