cmake_minimum_required(VERSION 3.25)
project(podproof VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(PODPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PODPROOF_WERROR "Treat warnings in the source as errors" OFF)
set(PODPROOF_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(PODPROOF_SANITIZE)
  add_compile_options(-fsanitize=${PODPROOF_SANITIZE} -fno-sanitize-recover=all -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PODPROOF_SANITIZE})
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

include(cmake/Rooms.cmake)

add_subdirectory(model)
add_subdirectory(proofs)
podproof_add_subdirectories(src)

if(PODPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
