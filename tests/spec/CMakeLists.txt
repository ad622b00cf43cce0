add_test(NAME specification
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fresh.sh $<TARGET_FILE:podproof> ${PROJECT_SOURCE_DIR}/docs)
