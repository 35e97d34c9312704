# A project of its own, built against an installed gamecensus.
cmake_minimum_required(VERSION 3.20)
project(consumer C)

find_package(gamecensus 0.1 REQUIRED)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE gamecensus::gamecensus)
