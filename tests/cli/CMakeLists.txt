# One test for each class of each file. A class whose name starts with Slow gets that label.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  get_filename_component(module ${script} NAME_WE)
  file(STRINGS ${script} classes REGEX "^class ")
  list(TRANSFORM classes REPLACE "^class ([A-Za-z]+).*" "\\1")
  foreach(class IN LISTS classes)
    add_test(NAME cli_${class} COMMAND python3 -B -m unittest ${module}.${class}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli_${class} PROPERTIES ENVIRONMENT PODPROOF=$<TARGET_FILE:podproof>)
    if(class MATCHES "^Slow")
      set_tests_properties(cli_${class} PROPERTIES LABELS slow COST 100)
    endif()
  endforeach()
endforeach()

add_test(NAME state_counts
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/state_counts.py --program $<TARGET_FILE:podproof>)
set_tests_properties(state_counts PROPERTIES LABELS slow)
