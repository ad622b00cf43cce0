podproof_room(cli USES audit bridge cel check compare difftest explain formats ir kube model node protocol
  prove report results spec support sweep whole LINKS CLI11::CLI11)
if(NOT PODPROOF_CLIENT)
  set_source_files_properties(node.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS PODPROOF_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

# Commands register themselves, so nothing refers to their object files.
add_executable(podproof $<TARGET_OBJECTS:podproof_cli>)
target_link_libraries(podproof PRIVATE podproof_cli)
set_target_properties(podproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(podproof::podproof ALIAS podproof)
