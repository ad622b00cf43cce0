podproof_room(whole USES bridge cel ir kube model support
  LINKS podproof_status nlohmann_json::nlohmann_json)
