podproof_room(check USES model ir search smt scenario support LINKS nlohmann_json::nlohmann_json)
