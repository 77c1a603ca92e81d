# Builds the examples against an installed diagconv, and is no part of its own build.
cmake_minimum_required(VERSION 3.18)
project(diagconv_examples LANGUAGES C)
find_package(diagconv 0.1 REQUIRED)

foreach(plugin jobs slowest summaries)
    add_library(${plugin} MODULE ${plugin}.c)
    target_link_libraries(${plugin} PRIVATE diagconv::plugin)
    set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins)
endforeach()

add_executable(workload workload/host.c workload/workload.c)
target_link_libraries(workload PRIVATE diagconv::marker)

add_executable(total total/total.c)
target_link_libraries(total PRIVATE diagconv::diagconv)
