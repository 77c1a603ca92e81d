# The zip holds the installed tree, and the licences of the libraries that are linked into it.
install(DIRECTORY ${CMAKE_FIND_ROOT_PATH}/licences DESTINATION share/doc/diagconv
        PATTERN cmocka.txt EXCLUDE)
# Debian's notices for libiconv and libcsv only point to these texts.
install(FILES /usr/share/common-licenses/LGPL-2 /usr/share/common-licenses/LGPL-2.1
        DESTINATION share/doc/diagconv/licences)
install(TARGETS libdiagconv RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME diagconv-${PROJECT_VERSION}-windows-x64)
set(CPACK_STRIP_FILES ON)
include(CPack)
