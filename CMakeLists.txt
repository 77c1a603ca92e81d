cmake_minimum_required(VERSION 3.18)
project(diagconv VERSION 0.3.0 LANGUAGES C)

option(DIAGCONV_WERROR "Treat warnings as errors" OFF)
option(DIAGCONV_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DIAGCONV_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(DIAGCONV_FUZZ "Build for libFuzzer, with Clang and those sanitizers" OFF)
option(DIAGCONV_TESTS "Build the tests, which need cmocka" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON) # only so that stpcpy and mempcpy are inlined: -Wpedantic keeps it C11
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The program finds its plugins by this path from the parent of its own folder.
set(DIAGCONV_PLUGIN_FOLDER lib/diagconv/plugins)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 DC_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
                    -fno-math-errno -ffp-contract=off)
# Each plugin then holds only the parts of core/base that it calls, and loads only their libraries.
add_compile_options(-ffunction-sections)
add_link_options(-Wl,--gc-sections,--as-needed)
# Rows are prefetched for writing. Processors without that instruction take it for a no-op.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-mprfchw)
endif()
if(DIAGCONV_WERROR)
    add_compile_options(-Werror)
endif()
if(DIAGCONV_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(DIAGCONV_SANITIZE OR DIAGCONV_FUZZ)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -O1 -g1)
    add_link_options(-fsanitize=address,undefined)
elseif(DIAGCONV_SANITIZE_THREADS)
    add_compile_options(-fsanitize=thread -O1 -g1)
    add_link_options(-fsanitize=thread)
else()
    add_compile_options($<$<CONFIG:RelWithDebInfo>:-O3>)
    # A row passes through several small files on its way out.
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO)
endif()

if(WIN32)
    include(packaging/windows/settings.cmake)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(unpackers REQUIRED IMPORTED_TARGET libarchive zlib liblzma libzstd)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_package(BZip2 REQUIRED)
find_package(LibXml2 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# embed(FILE [OUTPUT]) writes OUTPUT, by default FILE.inc, into the build folder: the file's
# bytes and a NUL, for an array in C.
function(embed name)
    set(output ${ARGN})
    if(NOT output)
        set(output ${name}.inc)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
    endif()
    file(READ ${name} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${output} CONTENT "${bytes}0\n")
endfunction()

# folder_library(NAME FOLDER [USES...]) builds the sources in and below FOLDER as the library NAME.
# They can include their own folder, and those of the targets that they use.
function(folder_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# folder_plugin(FOLDER [USES...]) builds FOLDER as the plugin of its name, in the same way.
add_custom_target(dc_plugins)
function(folder_plugin folder)
    get_filename_component(name ${folder} NAME)
    if(TARGET plugin_${name}) # an exporter that writes the format of a reader
        string(APPEND name _export)
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(plugin_${name} MODULE ${sources})
    target_include_directories(plugin_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(plugin_${name} PRIVATE dc_base ${ARGN})
    set_target_properties(plugin_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${DIAGCONV_PLUGIN_FOLDER})
    add_dependencies(dc_plugins plugin_${name})
endfunction()

# Each target's include path holds only the layers that it may use: see docs/architecture.md.
add_subdirectory(formats)
add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(viewer_export)
add_subdirectory(library)
add_subdirectory(programs)
if(NOT WIN32) # its port for hosts is for POSIX
    add_subdirectory(marker)
endif()
add_subdirectory(packaging)

if(DIAGCONV_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
