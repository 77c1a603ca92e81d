add_library(dc_formats STATIC diag_packet.c hdlc.c)
target_include_directories(dc_formats PUBLIC .)
