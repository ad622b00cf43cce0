podproof_room(report USES reduce check compare difftest ir model formats support sweep
  LINKS nlohmann_json::nlohmann_json)
