# Part of libpodproof_status.a, so it may need no more than that does.
podproof_room(fields)
target_link_libraries(podproof_fields PRIVATE nlohmann_json::nlohmann_json)
