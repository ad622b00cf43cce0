if(NOT PODPROOF_CLIENT)
  return()
endif()

podproof_tests(client USES client LABELS memory)
target_include_directories(client_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_executable(client_driver driver.cpp)
target_link_libraries(client_driver PRIVATE podproof::client)
target_compile_options(client_driver PRIVATE -O0)

add_executable(server_driver server_driver.cpp)
target_link_libraries(server_driver PRIVATE podproof_client)
target_include_directories(server_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(server_driver PRIVATE -O0)
add_dependencies(client_tests client_driver server_driver)

foreach(topic kubeconfig tls requests patches watch server account plugins)
  add_test(NAME client_${topic} COMMAND python3 -B -m unittest test_client_${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(client_${topic} PROPERTIES
    LABELS memory ENVIRONMENT CLIENT_DRIVER=$<TARGET_FILE:client_driver>)
endforeach()
