# What the commands and libdiagconv have in common.
folder_library(dc_logs logs dc_jobs PkgConfig::jansson)
folder_library(dc_options options dc_jobs m)
folder_library(dc_query query dc_logs dc_database)

file(GLOB sources CONFIGURE_DEPENDS libdiagconv/*.c)
add_library(libdiagconv SHARED ${sources})
target_link_libraries(libdiagconv PUBLIC dc_plugin_header
                      PRIVATE dc_query dc_options PkgConfig::xxhash)
# It finds the worker from its own place in lib/.
set_target_properties(libdiagconv PROPERTIES
    OUTPUT_NAME diagconv SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(libdiagconv diagconv-worker)
if(WIN32)
    target_link_options(libdiagconv PRIVATE
        LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/windows/exports.map)
endif()
