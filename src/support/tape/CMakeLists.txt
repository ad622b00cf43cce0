find_package(simdjson REQUIRED)

podproof_room(tape USES fields)
target_link_libraries(podproof_tape PRIVATE simdjson::simdjson fmt::fmt)
