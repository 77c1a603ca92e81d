# The page's styles and scripts, and the plotting library, go into report.html as it is embedded.
find_path(DYGRAPHS_FOLDER dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED
          DOC "The folder of dygraph.min.js, as from Debian's libjs-dygraphs")
function(read_all variable)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(path ${ARGN})
        file(READ ${path} text)
        string(APPEND all "${text}\n")
    endforeach()
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" all "${all}")
    set(${variable} "${all}" PARENT_SCOPE)
endfunction()
set(scripts format dom tables gantt_model gantt spans plots metrics overview main)
list(TRANSFORM scripts REPLACE ".+" "report/page/\\0.js")
read_all(SCRIPTS ${scripts})
# Joined, the modules share one scope.
string(REGEX REPLACE "(^|\n)import [^;]*;" "" SCRIPTS "${SCRIPTS}")
string(REPLACE "\nexport " "\n" SCRIPTS "${SCRIPTS}")
read_all(STYLES report/page/report.css)
read_all(DYGRAPHS ${DYGRAPHS_FOLDER}/dygraph.min.js)
configure_file(report/page/report.html report.html @ONLY)
embed(${CMAKE_CURRENT_BINARY_DIR}/report.html report.html.inc)
read_all(INDEX_STYLES report/page/report.css index/index.css)
read_all(INDEX_SCRIPT index/index.js)
configure_file(index/index.html index.html @ONLY)
embed(${CMAKE_CURRENT_BINARY_DIR}/index.html index.html.inc)
embed(viewers/definitions.paje)

add_library(dc_export STATIC
    csv.c export.c json.c registry.c span.c table_file.c writer.c xml.c
    gantt/bars.c gantt/chart.c gantt/gantt.c gantt/page.c gantt/scale.c
    index/index_page.c
    report/buckets.c report/page.c report/run.c report/series.c report/spans.c report/tables.c report/tallies.c
    viewers/lanes.c viewers/mspdi.c viewers/paje.c viewers/perfetto.c viewers/tracks.c)
target_include_directories(dc_export PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dc_export PUBLIC dc_model PRIVATE PkgConfig::utf8proc m)
