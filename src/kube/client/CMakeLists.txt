if(NOT PODPROOF_CLIENT)
  return()
endif()

include(../../support/fields/absorb.cmake)
find_package(CURL ${PODPROOF_CURL_VERSION} REQUIRED)
find_package(yaml-cpp REQUIRED)

podproof_room(client USES status fields yaml)
# yaml-cpp's target has another name from 0.8, so the installed package chooses it.
target_link_libraries(podproof_client PRIVATE CURL::libcurl
  $<BUILD_INTERFACE:$<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>>)
set_source_files_properties(connection.cpp PROPERTIES
  COMPILE_DEFINITIONS PODPROOF_VERSION="${PROJECT_VERSION}")
podproof_absorb(client yaml fields)
podproof_publish(client)
