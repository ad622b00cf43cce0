find_package(simdjson REQUIRED)

podproof_tests(cel USES cel LABELS memory)

add_executable(cel_agree agree.cpp)
target_link_libraries(cel_agree PRIVATE podproof_cel simdjson::simdjson)
target_compile_options(cel_agree PRIVATE -O0)
