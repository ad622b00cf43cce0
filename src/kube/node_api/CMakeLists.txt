if(PODPROOF_CLIENT)
  podproof_room(node_api USES client fields status support LINKS nlohmann_json::nlohmann_json)
endif()
