cmake_minimum_required(VERSION 3.25)
project(node-agent LANGUAGES CXX)

set(PODPROOF_GIT_URL "" CACHE STRING "Build podproof from here, instead of using an installed one")
set(PODPROOF_GIT_TAG main CACHE STRING "The branch, tag or commit to build")

if(PODPROOF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(podproof GIT_REPOSITORY ${PODPROOF_GIT_URL} GIT_TAG ${PODPROOF_GIT_TAG})
  set(PODPROOF_CLIENT ON)
  FetchContent_MakeAvailable(podproof)
elseif(NOT TARGET podproof::client)  # podproof's own build has it already
  find_package(podproof 0.1 REQUIRED COMPONENTS client)
endif()

add_executable(node-agent agent.cpp main.cpp simulated_pod.cpp)
target_link_libraries(node-agent PRIVATE podproof::client)
