# CPack reads this as it starts on each package.
if(CPACK_INSTALLED_DIRECTORIES)  # the source archive, which would take in every stray file
  set(CPACK_INSTALLED_DIRECTORIES "")
  set(CPACK_INSTALL_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/copy_sources.cmake)
  return()
endif()
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debianise.cmake)
endif()

# `cpack -D CPACK_BBPPI_AS_BUILT=ON` packs a build for the local GPUs as it is.
if(CPACK_BBPPI_FULL_BUILD AND NOT CPACK_BBPPI_AS_BUILT)
  message(STATUS "bbppi: building for every GPU, in ${CPACK_BBPPI_FULL_BUILD}")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${CPACK_BBPPI_SOURCE_DIR} -B ${CPACK_BBPPI_FULL_BUILD}
                          ${CPACK_BBPPI_FULL_BUILD_OPTIONS} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${CPACK_BBPPI_FULL_BUILD} --parallel ${cores}
                  COMMAND_ERROR_IS_FATAL ANY)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_BBPPI_FULL_BUILD} bbppi ALL /)
endif()
