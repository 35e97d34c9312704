cmake_minimum_required(VERSION 3.20)
project(gamecensus VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Exact results of combinatorial games, on a laptop or a Slurm cluster")

option(GAMECENSUS_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests, where cmocka and pytest are found" ON)
set(GAMECENSUS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
add_subdirectory(src)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
