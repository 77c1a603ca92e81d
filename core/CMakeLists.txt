add_library(dc_plugin_header INTERFACE)
target_include_directories(dc_plugin_header INTERFACE include)

add_subdirectory(model)

add_library(dc_core STATIC
    clock.c folder.c host.c input.c library.c loader.c manifest.c messages.c options.c pipeline.c
    staging.c task.c worker.c names/id.c names/layout.c names/names.c sheet/grid.c sheet/sheet.c
    sheet/text_file.c)
target_include_directories(dc_core PUBLIC .)
target_compile_definitions(dc_core PRIVATE DC_PLUGIN_FOLDER="${DIAGCONV_PLUGIN_FOLDER}")
target_link_libraries(dc_core
    PUBLIC dc_model PkgConfig::jansson
    PRIVATE ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
