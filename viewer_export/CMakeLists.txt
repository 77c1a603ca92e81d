add_library(dc_export STATIC
    csv.c export.c span.c table_file.c writer.c xml.c
    gantt/bars.c gantt/chart.c gantt/gantt.c gantt/page.c gantt/scale.c)
target_include_directories(dc_export PUBLIC .)
target_link_libraries(dc_export PUBLIC dc_model PRIVATE PkgConfig::utf8proc m)
