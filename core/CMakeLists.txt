add_library(dc_plugin_header INTERFACE)
target_include_directories(dc_plugin_header INTERFACE include)

folder_library(dc_os os ${CMAKE_DL_LIBS} -pthread)
folder_library(dc_base base dc_os dc_plugin_header)
folder_library(dc_input input dc_base)
folder_library(dc_model model dc_base)
folder_library(dc_pipeline pipeline dc_input dc_model)

target_link_libraries(dc_base PRIVATE PkgConfig::utf8proc ${CSV_LIBRARY} m)
target_link_libraries(dc_input PRIVATE PkgConfig::unpackers BZip2::BZip2 PkgConfig::xxhash)
target_link_libraries(dc_pipeline PRIVATE PkgConfig::xxhash)
target_compile_definitions(dc_pipeline PRIVATE DC_PLUGIN_FOLDER="${DIAGCONV_PLUGIN_FOLDER}")
