# How everything is compiled and linked for Windows. The libraries are static, so that a program or
# a plugin needs no DLL but those of the system.
enable_language(RC)
set(os ${PROJECT_SOURCE_DIR}/core/os/windows)
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN
                        LIBARCHIVE_STATIC LIBXML_STATIC LZMA_API_STATIC UTF8PROC_STATIC)
include_directories(SYSTEM ${CMAKE_FIND_ROOT_PATH}/include)
add_compile_options(-include${os}/c_library.h -idirafter${os})
# GCC would check formats against Microsoft's printf, and we have MinGW's, which knows C11. MinGW's
# isnan seems to narrow a double, and hiding a symbol means nothing in a DLL.
# GCC takes the bound of strnlen for the size of the text.
add_compile_options(-Wno-format -Wno-float-conversion -Wno-attributes -Wno-stringop-overread)
add_link_options(-static LINKER:--stack,0x800000,--no-insert-timestamp)
# It goes behind all other libraries, as the C library does in which Linux has iconv.
string(PREPEND CMAKE_C_STANDARD_LIBRARIES "${CMAKE_FIND_ROOT_PATH}/lib/libiconv.a ")
# See c_library.h and streams.c in that folder.
foreach(call fopen setlocale archive_entry_pathname_w fwrite fputs __mingw_vfprintf)
    add_link_options(LINKER:--wrap=${call},--undefined=__wrap_${call})
endforeach()
