find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

podproof_room(pod USES support)
target_link_libraries(podproof_pod PRIVATE
  simdjson::simdjson ZLIB::ZLIB yaml-cpp nlohmann_json::nlohmann_json)
