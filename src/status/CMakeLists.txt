podproof_room(status LINKS nlohmann_json::nlohmann_json Threads::Threads)
