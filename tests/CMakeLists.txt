pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
if(WIN32)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

set(DIAGCONV_CAPTURES ${PROJECT_SOURCE_DIR}/../shared/captures CACHE PATH
    "Reference captures; the tests that need them are skipped if the folder is missing")

add_library(test_support STATIC
    support/bytes.c support/campaign.c support/converter.c support/logs.c
    support/profiles.c support/program.c support/sheet.c support/testing.c)
target_include_directories(test_support PUBLIC support)
target_compile_definitions(test_support PUBLIC
    $<$<OR:$<BOOL:${DIAGCONV_SANITIZE}>,$<BOOL:${DIAGCONV_SANITIZE_THREADS}>>:DC_SANITIZED>
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    TEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
    PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    PLUGIN_FOLDER="${PROJECT_BINARY_DIR}/${DIAGCONV_PLUGIN_FOLDER}"
    CAPTURES_FOLDER="${DIAGCONV_CAPTURES}")
target_link_libraries(test_support PUBLIC
    dc_commands dc_formats PkgConfig::cmocka LibXml2::LibXml2 ${CSV_LIBRARY} m)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source ${sources})
    get_filename_component(test ${source} NAME_WE)
    add_executable(${test} ${source})
    target_link_libraries(${test} PRIVATE test_support)
    add_test(NAME ${test} COMMAND ${test})
endforeach()
# The longest start first, so that no core idles at the end.
set_tests_properties(limits_test marker_posix_test profile_damage_test resume_test threads_test
                     PROPERTIES COST 100)
target_link_libraries(formula_test PRIVATE dc_metrics)

target_link_libraries(library_test PRIVATE libdiagconv)

# It compiles the source of the pairing.
target_link_libraries(pairing_test PRIVATE dc_marker_feed)

# Only the tests that call our code in their own process are built for Windows. The rest of this
# file needs POSIX.
if(WIN32)
    target_sources(test_support PRIVATE windows/posix/posix.c)
    target_include_directories(test_support PUBLIC windows/posix)
    target_compile_options(test_support PUBLIC -includesys/wait.h)
    return()
endif()
target_link_libraries(test_support PUBLIC diagconv_marker)

# The tests build these as a stranger would. This target only shows them to warnings and linters.
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
list(FILTER programs EXCLUDE REGEX "hexagon[^/]*$")
file(GLOB plugins CONFIGURE_DEPENDS plugins/*.c ../examples/*.c)
add_library(test_plugins OBJECT ${plugins} ${programs})
target_link_libraries(test_plugins PRIVATE dc_plugin_header diagconv_marker)

add_executable(total ../examples/total/total.c)
target_link_libraries(total PRIVATE libdiagconv)
add_dependencies(library_test total)

add_executable(scope_habits programs/scope_habits.c)
target_link_libraries(scope_habits PRIVATE diagconv_marker)
add_dependencies(marker_scope_test scope_habits diagconv_marker_shared)

set(awkward programs/awkward/awkward.c programs/awkward/stand_ins.c)
add_executable(awkward ${awkward})
target_link_libraries(awkward PRIVATE diagconv_marker)
add_dependencies(marker_harm_test awkward)

# The same with ThreadSanitizer, which needs the library's sources and nothing else. See .ci/run.
get_target_property(marker_sources marker_objects SOURCES)
list(TRANSFORM marker_sources PREPEND ../marker/)
add_executable(awkward_tsan EXCLUDE_FROM_ALL ${awkward} ${marker_sources})
target_include_directories(awkward_tsan PRIVATE ../marker/include ../formats)
target_compile_options(awkward_tsan PRIVATE -fsanitize=thread -pthread)
target_link_options(awkward_tsan PRIVATE -fsanitize=thread -pthread)
set_target_properties(awkward_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(program awkward awkward_tsan)
    target_link_options(${program} PRIVATE LINKER:--wrap=syscall,--wrap=time)
    set_target_properties(${program} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO OFF)
endforeach()

# It needs Slurm's daemons, so scripts/test-slurm runs it.
add_executable(slurm_test slurm/slurm_test.c)
target_link_libraries(slurm_test PRIVATE test_support)

add_subdirectory(fuzz)
