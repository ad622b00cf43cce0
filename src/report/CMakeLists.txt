podproof_room(report USES reduce check compare difftest ir model scenario support sweep
  LINKS nlohmann_json::nlohmann_json)
