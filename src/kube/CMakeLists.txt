find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

podproof_room(kube USES support fields tape yaml)
target_link_libraries(podproof_kube PRIVATE simdjson::simdjson ZLIB::ZLIB)
