# What plugins of several kinds share.
folder_library(dc_findings findings dc_base)
folder_library(dc_log_breaks log_breaks dc_base)
folder_library(dc_marker_feed marker_feed dc_base dc_formats)
add_library(dc_message_feed INTERFACE)
target_include_directories(dc_message_feed INTERFACE message_feed)

add_subdirectory(readers)
add_subdirectory(decoders)
add_subdirectory(analyses)
