# What `cmake --install` installs. Nothing in it names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(BBPPI_CLI)
  set(packaging ${PROJECT_SOURCE_DIR}/cmake/packaging)
  install(TARGETS bbppi)
  install(FILES ${packaging}/completion.bash RENAME bbppi
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(BBPPI_CLI AND NOT CMAKE_CROSSCOMPILING)  # it takes running the program
  set(man_page ${PROJECT_BINARY_DIR}/bbppi.1)
  add_custom_command(OUTPUT ${man_page} VERBATIM
                     COMMAND ${packaging}/make_man_page $<TARGET_FILE:bbppi> ${man_page}
                     DEPENDS bbppi ${packaging}/make_man_page ${packaging}/help_to_man.awk
                             ${packaging}/closing.man)
  add_custom_target(man_page ALL DEPENDS ${man_page})
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
# Laid out as in the source tree, so that the manual's links hold.
install(FILES CHANGELOG.md LICENSE NOTICES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bbppi)
install(TARGETS bbp EXPORT bbppi INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/bbppi TYPE INCLUDE)
install(EXPORT bbppi NAMESPACE bbppi:: FILE bbppiTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(bbppiConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/bbppiConfig.cmake ${PROJECT_BINARY_DIR}/bbppiConfigVersion.cmake
        DESTINATION ${package_folder})

bbppi_set_install_rpath(bbp)
if(BBPPI_CLI)
  bbppi_set_install_rpath(bbppi Boost::program_options ${MPI_CXX_LIBRARIES})
endif()
