# What the commands and libdiagconv have in common.
folder_library(dc_logs logs dc_jobs PkgConfig::jansson)
folder_library(dc_options options dc_jobs m)
folder_library(dc_query query dc_logs dc_database)
