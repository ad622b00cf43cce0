podproof_room(cli USES audit bridge check compare difftest explain formats ir kube model protocol
  prove report results spec support sweep LINKS CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS PODPROOF_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

# Commands register themselves, so nothing refers to their object files.
add_executable(podproof $<TARGET_OBJECTS:podproof_cli>)
target_link_libraries(podproof PRIVATE podproof_cli)
set_target_properties(podproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(podproof::podproof ALIAS podproof)
