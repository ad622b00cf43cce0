include(../support/fields/absorb.cmake)

# The JSON library is only headers, and no public header includes it.
podproof_room(status USES fields
  LINKS $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
podproof_absorb(status fields)
podproof_publish(status)
