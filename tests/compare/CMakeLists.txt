podproof_tests(compare USES compare)

foreach(script compare diagnosis)
  add_test(NAME ${script}_command
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:podproof>)
endforeach()
