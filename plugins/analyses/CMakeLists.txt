folder_plugin(measurements dc_findings dc_log_breaks)
folder_plugin(modem_states dc_findings)
folder_plugin(peaks dc_findings)
folder_plugin(spans dc_marker_feed)
