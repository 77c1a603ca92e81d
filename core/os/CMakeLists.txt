# The files in this folder are for every system, and each system has a folder of its own.
file(GLOB sources CONFIGURE_DEPENDS *.c posix/*.c)
add_library(dc_os STATIC ${sources})
target_include_directories(dc_os PUBLIC .)
pkg_check_modules(unarr REQUIRED IMPORTED_TARGET libunarr)
target_link_libraries(dc_os PUBLIC ${CMAKE_DL_LIBS} -pthread PRIVATE PkgConfig::unarr)
