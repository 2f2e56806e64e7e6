# What `cmake --install` and `cpack` install. docs/install.md lists it.
include(GNUInstallDirs)

add_custom_command(OUTPUT fstore.1 fstore.bash
  COMMAND fstore --man > fstore.1
  COMMAND fstore --completion > fstore.bash
  DEPENDS fstore)
add_custom_target(manual ALL DEPENDS fstore.1 fstore.bash)

install(TARGETS fstore)

# `.load fstore` asks the loader for fstore.so, which it finds in /usr/lib. Elsewhere it relies on
# ldconfig, which looks only at files named lib*, and lists them by their soname.
target_link_options(fstore_extension PRIVATE LINKER:-soname,fstore.so)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK fstore.so ${PROJECT_BINARY_DIR}/links/libfstore.so SYMBOLIC)
install(TARGETS fstore_extension DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/links/libfstore.so DESTINATION lib)
install(TARGETS fstore_http fstore_network DESTINATION lib/fstore)

install(DIRECTORY queries tools/experiments tools/sample DESTINATION ${CMAKE_INSTALL_DATADIR}/fstore)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/fstore.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/fstore.bash RENAME fstore
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fstore project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS sqlite3)
set(CPACK_PACKAGE_DESCRIPTION "The fstore command, and the SQLite extension with its SQL functions.")
include(CPack)
