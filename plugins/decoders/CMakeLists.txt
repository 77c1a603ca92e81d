embed(metrics/catalog.csv)
embed(layout/layout.xsd)
embed(signalling/rrc_messages.txt)

# The layouts that ship lie in the build folder as they do in an installation. The plugin also
# holds their bytes, so that it can tell them from files that need validating.
set(shipped_folder ${PROJECT_BINARY_DIR}/share/diagconv)
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/layouts/*.xml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})
file(REMOVE_RECURSE ${shipped_folder}/layouts)
file(COPY ${PROJECT_SOURCE_DIR}/layouts DESTINATION ${shipped_folder})
set(shipped_bytes "")
foreach(file ${shipped})
    file(READ ${file} bytes HEX)
    string(APPEND shipped_bytes ${bytes}00)
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," shipped_bytes "${shipped_bytes}")
file(CONFIGURE OUTPUT layout/shipped_files.inc CONTENT "${shipped_bytes}\n")

folder_library(dc_profile_tables profile_tables dc_base)
folder_library(dc_metrics metrics dc_profile_tables dc_formats)

folder_plugin(diag dc_findings dc_formats dc_log_breaks PkgConfig::zlib)
folder_plugin(island dc_metrics dc_findings)
folder_plugin(layout dc_marker_feed dc_formats LibXml2::LibXml2)
folder_plugin(marker dc_marker_feed dc_formats)
folder_plugin(pmu dc_metrics dc_findings)
folder_plugin(signalling dc_formats dc_message_feed)
folder_plugin(threads dc_profile_tables dc_findings dc_formats)

# libxml2 keeps pointers to its allocators.
if(NOT WIN32) # where it is linked in
    target_link_options(plugin_layout PRIVATE -Wl,-z,nodelete)
endif()
