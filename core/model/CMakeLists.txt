add_library(dc_model STATIC
    error.c file.c model.c number.c problems.c row.c spool.c spool_batch.c spool_file.c spool_merge.c
    table.c text.c)
target_include_directories(dc_model PUBLIC .)
target_link_libraries(dc_model PUBLIC dc_plugin_header PRIVATE PkgConfig::utf8proc m)
