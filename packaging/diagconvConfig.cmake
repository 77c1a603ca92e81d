# Gives diagconv::plugin, the header for plugins; diagconv::marker; diagconv::diagconv, the library
# that reads logs; and diagconv_PLUGIN_DIR.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
# By the real path, as /lib may be a link to /usr/lib.
get_filename_component(diagconv_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(diagconv_PREFIX "${diagconv_PREFIX}/../../.." ABSOLUTE)
set(diagconv_PLUGIN_DIR "${diagconv_PREFIX}/@DIAGCONV_PLUGIN_FOLDER@")

if(NOT TARGET diagconv::plugin)
    add_library(diagconv::plugin INTERFACE IMPORTED)
    add_library(diagconv::marker SHARED IMPORTED)
    add_library(diagconv::diagconv SHARED IMPORTED)
    set_target_properties(diagconv::plugin diagconv::marker diagconv::diagconv PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${diagconv_PREFIX}/include")
    set_target_properties(diagconv::marker PROPERTIES
        IMPORTED_LOCATION "${diagconv_PREFIX}/lib/libdiagconv_marker.so.1"
        IMPORTED_SONAME libdiagconv_marker.so.1
        INTERFACE_LINK_LIBRARIES Threads::Threads)
    set_target_properties(diagconv::diagconv PROPERTIES
        IMPORTED_LOCATION "${diagconv_PREFIX}/lib/libdiagconv.so.1"
        IMPORTED_SONAME libdiagconv.so.1)
endif()
