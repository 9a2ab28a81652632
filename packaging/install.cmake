# What cmake --install and cpack deliver. The installed tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS profcheck)

# A folder for PATH, in which the command stands in for llvm-profdata.
set(stand_in_folder ${CMAKE_INSTALL_LIBEXECDIR}/profcheck)
file(RELATIVE_PATH way_to_command
  ${CMAKE_INSTALL_FULL_LIBEXECDIR}/profcheck ${CMAKE_INSTALL_FULL_BINDIR}/profcheck)
file(CREATE_LINK ${way_to_command} ${PROJECT_BINARY_DIR}/generated/llvm-profdata SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/generated/llvm-profdata DESTINATION ${stand_in_folder})

install(TARGETS profcheck_shared profcheck_static EXPORT profcheck
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/profcheck.h TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/profcheck)
install(EXPORT profcheck NAMESPACE profcheck:: FILE profcheckConfig.cmake
  DESTINATION ${package_folder})
write_basic_package_version_file(profcheckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/profcheckConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_folder
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN PROFCHECK_NEEDS_STATIC_LDFLAGS " " private_libraries)
configure_file(packaging/profcheck.pc.in profcheck.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/profcheck.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES packaging/profcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/profcheck.bash RENAME profcheck
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md SECURITY.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The profcheck developers")
set(CPACK_PACKAGE_FILE_NAME
  profcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A command and a C library that check and convert instrumentation, MemProf and\nsample profiles of every version.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcbor-dev, libmd-dev, libyaml-dev, zlib1g-dev, libzstd-dev")
include(CPack)
