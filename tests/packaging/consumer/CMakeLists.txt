# A project that wants only the status manager. tests/packaging/run builds it.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

add_executable(consumer main.cpp)

if(PODPROOF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(podproof GIT_REPOSITORY ${PODPROOF_GIT_URL} GIT_TAG ${PODPROOF_GIT_TAG})
  FetchContent_MakeAvailable(podproof)
  target_link_libraries(consumer PRIVATE podproof_status)
else()
  find_package(podproof REQUIRED)
  target_link_libraries(consumer PRIVATE podproof::status)
endif()
