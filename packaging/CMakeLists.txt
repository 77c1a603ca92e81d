if(SKBUILD) # pip is building the wheel
    add_subdirectory(../python python)
    return()
endif()

# The programs find their plugins by a relative path, and so do the package files: the installed
# tree can be moved. That is why lib/ is not the system's multiarch folder.
install(TARGETS diagconv sysmon_parser SysmonParser DESTINATION bin)
install(TARGETS diagconv-worker DESTINATION libexec)
get_target_property(plugins dc_plugins MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS ${plugins} DESTINATION ${DIAGCONV_PLUGIN_FOLDER})
install(DIRECTORY ../core/include/ ../marker/include/ DESTINATION include)

set(shared share/diagconv)
install(FILES ../viewer_export/schema/table.xsd ../plugins/decoders/layout/layout.xsd
        DESTINATION ${shared}/schemas)
install(DIRECTORY ../layouts ../examples DESTINATION ${shared})
install(FILES ../fixtures/workload.dlf ../fixtures/jobs.dlf DESTINATION ${shared}/examples)
# The sample logs that the manual's commands read.
install(DIRECTORY ../fixtures DESTINATION ${shared}
        PATTERN generator EXCLUDE PATTERN released EXCLUDE)
# Firmware compiles the marker library with its own toolchain.
install(FILES ../marker/buffer.h ../marker/hexagon.c ../marker/marking.c ../marker/meter.c
              ../marker/meter_opening.c ../marker/opening.c ../marker/sending.c
              ../formats/cursor.h ../formats/diag_log.h ../formats/marker_packet.h
        DESTINATION ${shared}/marker)
# The manual's pages lie as they do in a checkout, so that the links between them hold.
set(manual share/doc/diagconv)
install(DIRECTORY ../docs DESTINATION ${manual} COMPONENT manual)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${manual} COMPONENT manual)

if(WIN32)
    include(windows/zip.cmake)
    return()
endif()
install(PROGRAMS ../scripts/diagconv-slurm DESTINATION bin)
install(TARGETS diagconv_marker diagconv_marker_shared DESTINATION lib)
install(FILES diagconv.bash DESTINATION share/bash-completion/completions RENAME diagconv)

foreach(file diagconv.1 diagconv.pc libdiagconv.pc diagconv-marker.pc diagconvConfig.cmake)
    configure_file(${file} ${file} @ONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(diagconvConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
set(made ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${made}/diagconv.1 DESTINATION share/man/man1)
foreach(program sysmon_parser SysmonParser diagconv-slurm)
    file(WRITE ${made}/${program}.1 ".so man1/diagconv.1\n")
    install(FILES ${made}/${program}.1 DESTINATION share/man/man1)
endforeach()
install(TARGETS libdiagconv DESTINATION lib)
install(FILES ${made}/diagconv.pc ${made}/libdiagconv.pc ${made}/diagconv-marker.pc
        DESTINATION lib/pkgconfig)
install(FILES ${made}/diagconvConfig.cmake ${made}/diagconvConfigVersion.cmake
        DESTINATION lib/cmake/diagconv)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The diagconv project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "converter of Qualcomm diagnostic logs")
set(CPACK_PACKAGE_DESCRIPTION
    "Turns DLF, QMDL, HDF, sysMon and TLP logs into tables, Gantt charts and reports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
include(CPack)
