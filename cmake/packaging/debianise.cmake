# Turns the installed tree into what Debian's policy asks of a package.

# Without dpkg-shlibdeps CPack goes on, and makes a package that names none of its libraries.
find_program(shlibdeps dpkg-shlibdeps)
find_program(file_program file)
if(NOT shlibdeps OR NOT file_program)
  message(FATAL_ERROR "Making a .deb needs the packages dpkg-dev and file")
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
execute_process(COMMAND ${CMAKE_COMMAND} -E cat LICENSE NOTICES OUTPUT_FILE copyright
                WORKING_DIRECTORY ${share}/doc/bbppi COMMAND_ERROR_IS_FATAL ANY)

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${share}/doc/bbppi/changelog
     "bbppi (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * Version ${CPACK_PACKAGE_VERSION}. The history is in the git log.\n\n"
     " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
execute_process(COMMAND gzip -9n ${share}/doc/bbppi/changelog ${share}/man/man1/bbppi.1
                COMMAND_ERROR_IS_FATAL ANY)

# Whatever the builder's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY}
                COMMAND_ERROR_IS_FATAL ANY)
