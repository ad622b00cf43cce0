# Part of libpodproof_client.a, so it may need no more than that does.
find_package(yaml-cpp REQUIRED)

podproof_room(yaml USES fields)
target_link_libraries(podproof_yaml PRIVATE
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
