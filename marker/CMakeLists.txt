find_package(Threads REQUIRED)

# Users link this with any compiler, and a marker's cost must not depend on what it is inlined into.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO OFF)
add_library(marker_objects OBJECT
    marking.c meter.c meter_opening.c opening.c sending.c posix/counters.c posix/descriptor.c
    posix/host_meter.c posix/log_file.c posix/member.c posix/open_spans.c posix/packets.c
    posix/posix.c posix/shield.c posix/thread_name.c)
target_include_directories(marker_objects PRIVATE include ../formats)
target_compile_definitions(marker_objects PRIVATE DCM_WITH_POSIX_PORT)

# The shared library is what users get by default, since it gives a process one log however many of
# its libraries mark. It stays loaded when the library that brought it in is unloaded.
add_library(diagconv_marker STATIC $<TARGET_OBJECTS:marker_objects>)
add_library(diagconv_marker_shared SHARED $<TARGET_OBJECTS:marker_objects>)
set_target_properties(diagconv_marker_shared PROPERTIES OUTPUT_NAME diagconv_marker SOVERSION 1)
target_link_options(diagconv_marker_shared PRIVATE LINKER:-z,nodelete)
foreach(library diagconv_marker diagconv_marker_shared)
    target_include_directories(${library} PUBLIC include)
    target_link_libraries(${library} PUBLIC Threads::Threads)
    set_target_properties(${library} PROPERTIES
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()

add_executable(marker_workload ../examples/workload/host.c ../examples/workload/workload.c)
target_link_libraries(marker_workload PRIVATE diagconv_marker)
