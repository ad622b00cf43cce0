podproof_tests(audit USES audit LABELS memory)
target_compile_definitions(audit_tests PRIVATE DATA_DIR="${PROJECT_BINARY_DIR}/data")

add_test(NAME audit_command
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:podproof> ${PROJECT_BINARY_DIR}/data)
