find_package(simdjson REQUIRED)

podproof_room(protocol USES status support tape)
target_link_libraries(podproof_protocol PRIVATE simdjson::simdjson)
