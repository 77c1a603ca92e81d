# What our programs share.
folder_library(dc_terminal terminal dc_jobs PkgConfig::jansson PkgConfig::utf8proc)
folder_library(dc_output output dc_terminal dc_logs)

# All of diagconv but its main function, so that tests can link its parts.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS diagconv/*.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(dc_commands STATIC ${sources})
target_include_directories(dc_commands PUBLIC diagconv)
target_link_libraries(dc_commands PUBLIC dc_query dc_options dc_output dc_pages m)
add_executable(diagconv diagconv/main.c)
target_link_libraries(diagconv PRIVATE dc_commands)
configure_file(${PROJECT_SOURCE_DIR}/scripts/diagconv-slurm
               ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/diagconv-slurm COPYONLY)

add_executable(sysmon_parser sdk/sysmon_parser.c sdk/parser.c)
add_executable(SysmonParser sdk/sysmon_parser_csv.c sdk/parser.c)
target_link_libraries(sysmon_parser PRIVATE dc_output)
target_link_libraries(SysmonParser PRIVATE dc_output)

# The program that all of these start for their jobs. It also writes the SDK's files.
file(GLOB sources CONFIGURE_DEPENDS worker/*.c sdk/*.c)
list(FILTER sources EXCLUDE REGEX "/(sysmon_)?parser[^/]*$")
add_executable(diagconv-worker ${sources})
target_include_directories(diagconv-worker PRIVATE sdk)
target_link_libraries(diagconv-worker PRIVATE dc_terminal dc_pages m)
set_target_properties(diagconv-worker PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(diagconv-worker dc_plugins)
foreach(program diagconv sysmon_parser SysmonParser)
    add_dependencies(${program} diagconv-worker)
endforeach()
