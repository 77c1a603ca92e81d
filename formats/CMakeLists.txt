add_library(dc_formats STATIC crc16.c diag_packet.c hdlc.c sysmon_record.c)
target_include_directories(dc_formats PUBLIC .)
