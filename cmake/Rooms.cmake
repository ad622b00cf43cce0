# Most of CI's time is compiling, so only the rooms where the program spends its time get the
# optimiser's full attention.
set(PODPROOF_GLUE_ROOMS cli client node-agent node_api report formats results)
set(PODPROOF_HOT_ROOMS ir reduce search)
if(PODPROOF_FUZZ)
  list(APPEND PODPROOF_HOT_ROOMS cel fields kube tape yaml)
endif()

set(PODPROOF_WARNINGS
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PODPROOF_WERROR}>:-Werror>)

if(PODPROOF_SANITIZE)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(podproof_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_precompile_headers(podproof_precompiled PRIVATE
    <algorithm> <chrono> <filesystem> <functional> <future> <map> <set> <span> <sstream>
    <nlohmann/json.hpp>)
endif()

# Files are compiled several at a time, which shares the work on their headers, so two files of a
# room cannot have the same private name. Mutation tests replace single objects of status.
set(PODPROOF_SEPARATE_ROOMS status node-agent)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8)

function(podproof_optimise target room)
  if(NOT room IN_LIST PODPROOF_SEPARATE_ROOMS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  if(NOT PODPROOF_SANITIZE)
    if(room IN_LIST PODPROOF_GLUE_ROOMS AND NOT CMAKE_BUILD_TYPE)
      target_compile_options(${target} PRIVATE -O1)
    endif()
  elseif(room IN_LIST PODPROOF_HOT_ROOMS)
    target_compile_options(${target} PRIVATE -O1)
  else()
    target_precompile_headers(${target} REUSE_FROM podproof_precompiled)
  endif()
endfunction()

# A room is one folder and one library, with any SUBFOLDERS. It may include headers only from the
# rooms that it lists in USES, by the names of their folders, and that CheckIncludes.cmake allows.
function(podproof_room name)
  cmake_parse_arguments(ROOM "" "" "USES;LINKS;SUBFOLDERS" ${ARGN})
  set(files "")
  foreach(folder . ${ROOM_SUBFOLDERS})
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.[ch]pp ${folder}/*.def)
    list(TRANSFORM found REPLACE // /)
    list(APPEND files ${found})
  endforeach()
  set(sources ${files})
  list(FILTER sources INCLUDE REGEX "\\.cpp$")

  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${name}.checked DEPENDS ${files} ${check}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" "-DUSES=${ROOM_USES}"
      -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    COMMENT "Checking the includes of ${name}" VERBATIM)

  add_library(podproof_${name} STATIC ${sources} ${name}.checked)
  target_include_directories(podproof_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  list(TRANSFORM ROOM_USES PREPEND podproof_)
  target_link_libraries(podproof_${name} PUBLIC ${ROOM_USES} ${ROOM_LINKS})
  target_compile_options(podproof_${name} PRIVATE ${PODPROOF_WARNINGS})
  podproof_optimise(podproof_${name} ${name})
endfunction()

# Compiles a text file in, as FILE.inc, so that the program needs nothing beside it.
function(podproof_embed room)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
  endforeach()
  target_include_directories(podproof_${room} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Makes a room the library podproof::NAME. Its users see the public headers and no others.
function(podproof_publish name)
  add_library(podproof::${name} ALIAS podproof_${name})
  set_target_properties(podproof_${name} PROPERTIES EXPORT_NAME ${name}
    INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(podproof_${name} INTERFACE cxx_std_20)
endfunction()

# One test program for the calling folder. With SLOW, its test suite "slow" is a test of its own,
# with that label. The targets memory_tests and threads_tests build the programs with those labels.
function(podproof_tests name)
  cmake_parse_arguments(TESTS "SLOW" "" "USES;LABELS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  list(TRANSFORM TESTS_USES PREPEND podproof_)
  target_link_libraries(${name}_tests PRIVATE podproof_test_main ${TESTS_USES})
  target_compile_definitions(${name}_tests PRIVATE TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  # Test code is large and spends its time in the libraries.
  target_compile_options(${name}_tests PRIVATE -O0)
  podproof_optimise(${name}_tests tests)
  add_test(NAME ${name} COMMAND ${name}_tests --test-suite-exclude=slow)
  set_tests_properties(${name} PROPERTIES LABELS "${TESTS_LABELS}")
  if(TESTS_SLOW)
    add_test(NAME ${name}_slow COMMAND ${name}_tests --test-suite=slow)
    set_tests_properties(${name}_slow PROPERTIES LABELS slow COST 100)
  endif()
  foreach(label memory threads)
    if(label IN_LIST TESTS_LABELS)
      add_dependencies(${label}_tests ${name}_tests)
    endif()
  endforeach()
endfunction()

function(podproof_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt ${ARGN})
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
