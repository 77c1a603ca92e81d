# The wheel is a whole installation, inside the package's folder.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
add_library(_library MODULE library.c)
target_link_libraries(_library PRIVATE libdiagconv Python::Module)
set_target_properties(_library PROPERTIES
    PREFIX "" SUFFIX .abi3.so INSTALL_RPATH $ORIGIN/lib C_VISIBILITY_PRESET default)

# A wheel holds no links, so the library has only one name.
get_target_property(plugins dc_plugins MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS _library DESTINATION .)
install(TARGETS diagconv DESTINATION bin)
install(TARGETS diagconv-worker DESTINATION libexec)
install(TARGETS libdiagconv LIBRARY DESTINATION lib NAMELINK_SKIP)
install(TARGETS ${plugins} DESTINATION ${DIAGCONV_PLUGIN_FOLDER})
install(DIRECTORY ../layouts DESTINATION share/diagconv)
install(DIRECTORY ../core/include/ DESTINATION include)

# It also holds the system's libraries that those need, but for the C library's own. The older kind
# of search path, which the linker's option asks for, counts for what they need in turn.
set(bundled lib/diagconv/bundled)
set_target_properties(diagconv diagconv-worker libdiagconv PROPERTIES
    INSTALL_RPATH $ORIGIN/../${bundled})
set_target_properties(${plugins} PROPERTIES INSTALL_RPATH $ORIGIN/../bundled)
set(files)
foreach(target diagconv diagconv-worker libdiagconv ${plugins})
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
    string(APPEND files " \"$<TARGET_FILE:${target}>\"")
endforeach()
install(CODE "set(files ${files})\nset(bundled \"\${CMAKE_INSTALL_PREFIX}/${bundled}\")")
install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES MODULES ${files} RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
    file(MAKE_DIRECTORY "${bundled}")
    foreach(library ${needed})
        get_filename_component(name "${library}" NAME)
        configure_file("${library}" "${bundled}/${name}" COPYONLY)
        # A library that comes from a Debian package brings that package's licence.
        execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
        if(owner MATCHES "^([^:]+):")
            configure_file(/usr/share/doc/${CMAKE_MATCH_1}/copyright "${bundled}/${name}.licence" COPYONLY)
        endif()
    endforeach()
]])
