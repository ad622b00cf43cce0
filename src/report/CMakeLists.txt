podproof_room(report USES check difftest ir model scenario support LINKS nlohmann_json::nlohmann_json)
