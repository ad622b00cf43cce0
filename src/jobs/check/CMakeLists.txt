podproof_room(check USES model proofs ir reduce search smt formats support LINKS nlohmann_json::nlohmann_json)
