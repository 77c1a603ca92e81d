add_library(dc_export STATIC
    csv.c export.c html.c span.c table_file.c writer.c xml.c
    gantt/bars.c gantt/chart.c gantt/gantt.c gantt/page.c gantt/scale.c)
embed(html.css)
target_include_directories(dc_export PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dc_export PUBLIC dc_model PRIVATE PkgConfig::utf8proc m)
