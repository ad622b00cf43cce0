# The JSON library is only headers, and no public header includes it.
podproof_room(status LINKS $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
podproof_publish(status)
