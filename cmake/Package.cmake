# The targets `package`, a .deb, and `package_source`, a .tar.gz.
set(BBPPI_MAINTAINER "The bbppi authors <bbppi@example.invalid>" CACHE STRING
    "The maintainer that the Debian package names")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME bbppi-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${BBPPI_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION
"bbppi prints hexadecimal digits of pi from any position, without computing the
digits before them, and certifies each by a computed error bound. It runs on
NVIDIA GPUs or on CPUs, on one machine or across an MPI cluster.

This package holds the program, and the C++ library with its CMake package.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/packaging/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# For mpirun. The CUDA runtime is linked in, and loads a driver only if there is one.
if(BBPPI_CLI AND BBPPI_MPI)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)

# A package is for other machines too, so one from a build for the local GPUs is built again.
if(BBPPI_ONLY_LOCAL_GPUS)
  set(CPACK_BBPPI_FULL_BUILD ${PROJECT_BINARY_DIR}/every-gpu)
  set(CPACK_BBPPI_FULL_BUILD_OPTIONS -G${CMAKE_GENERATOR})
  foreach(name IN ITEMS BBPPI_CLI BBPPI_MPI CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS
                        CMAKE_CUDA_COMPILER)
    list(APPEND CPACK_BBPPI_FULL_BUILD_OPTIONS -D${name}=${${name}})
  endforeach()
endif()

set(CPACK_BBPPI_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/packaging/choose_steps.cmake)
include(CPack)
