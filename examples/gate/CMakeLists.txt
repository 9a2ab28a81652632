cmake_minimum_required(VERSION 3.21)
project(gate LANGUAGES C)

set(PROFCHECK_GIT_URL "" CACHE STRING "Build profcheck from here, instead of using an installed one")
if(PROFCHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(profcheck GIT_REPOSITORY ${PROFCHECK_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(profcheck)
else()
  find_package(profcheck 0.1 REQUIRED)
endif()

add_executable(gate gate.c)
target_link_libraries(gate PRIVATE profcheck::profcheck)

add_executable(gate-static gate.c)
target_link_libraries(gate-static PRIVATE profcheck::static)
