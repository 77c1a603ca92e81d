# Builds the examples against an installed diagconv, and is no part of its own build.
cmake_minimum_required(VERSION 3.18)
project(diagconv_examples LANGUAGES C)
find_package(diagconv 0.1 REQUIRED)

add_library(jobs MODULE jobs.c)
target_link_libraries(jobs PRIVATE diagconv::plugin)
set_target_properties(jobs PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins)

add_executable(workload workload/host.c workload/workload.c)
target_link_libraries(workload PRIVATE diagconv::marker)
