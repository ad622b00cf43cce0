find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

podproof_room(kube USES support)
target_link_libraries(podproof_kube PRIVATE
  simdjson::simdjson ZLIB::ZLIB yaml-cpp nlohmann_json::nlohmann_json)
