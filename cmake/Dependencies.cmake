# Finds the libraries that the chosen options need, and names all that are missing at once.
include(CheckCXXSourceCompiles)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "bbppi needs GCC 11 or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another in CXX, in a new build folder.")
endif()

# Gives the target PACKAGE::PACKAGE, also where a distribution ships no CMake files for it.
function(bbppi_find_library package header)
  find_package(${package} CONFIG QUIET)
  if(TARGET ${package}::${package})
    return()
  endif()
  find_path(${package}_INCLUDE_DIR ${header})
  find_library(${package}_LIBRARY ${package})
  if(${package}_INCLUDE_DIR AND ${package}_LIBRARY)
    add_library(${package}::${package} UNKNOWN IMPORTED)
    set_target_properties(${package}::${package} PROPERTIES
                          IMPORTED_LOCATION ${${package}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${${package}_INCLUDE_DIR})
  endif()
endfunction()

# Whether TARGET exists, and the version in its header meets `condition`. Only a success is
# remembered, so that an upgrade is noticed.
function(bbppi_check_version result target header condition)
  if(NOT ${result} AND TARGET ${target})
    unset(${result} CACHE)
    set(CMAKE_REQUIRED_LIBRARIES ${target})
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_source_compiles("#include <${header}>\nstatic_assert(${condition});\nint main() {}"
                              ${result})
  endif()
endfunction()

set(missing "")
set(missing_from_apt "")
set(missing_from_conda "")
macro(bbppi_require found what apt conda)
  if(NOT ${found})
    list(APPEND missing "${what}")
    string(APPEND missing_from_apt " ${apt}")
    string(APPEND missing_from_conda " ${conda}")
  endif()
endmacro()

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG QUIET)
bbppi_require(Boost_FOUND "Boost 1.74" libboost-dev libboost-devel)
find_package(fmt 8 QUIET)
bbppi_require(fmt_FOUND "fmt 8" libfmt-dev fmt)
bbppi_find_library(primesieve primesieve.hpp)
bbppi_check_version(BBPPI_HAVE_PRIMESIEVE primesieve::primesieve primesieve.h
                    "PRIMESIEVE_VERSION_MAJOR >= 7")
bbppi_require(BBPPI_HAVE_PRIMESIEVE "primesieve 7" libprimesieve-dev primesieve)
find_package(nlohmann_json 3.10 QUIET)
bbppi_require(nlohmann_json_FOUND "nlohmann/json 3.10" nlohmann-json3-dev nlohmann_json)
bbppi_find_library(gmp gmp.h)
bbppi_check_version(BBPPI_HAVE_GMP gmp::gmp gmp.h "__GNU_MP_VERSION >= 6")
bbppi_require(BBPPI_HAVE_GMP "GMP 6" libgmp-dev gmp)
bbppi_find_library(archive archive.h)
bbppi_check_version(BBPPI_HAVE_LIBARCHIVE archive::archive archive.h
                    "ARCHIVE_VERSION_NUMBER >= 3003003")  # the first with zstd
bbppi_require(BBPPI_HAVE_LIBARCHIVE "libarchive 3.3.3" libarchive-dev libarchive)

if(BBPPI_CLI)
  find_package(Boost 1.74 CONFIG QUIET COMPONENTS program_options)
  bbppi_require(Boost_FOUND "Boost.Program_options 1.74" libboost-program-options-dev
                libboost-devel)
endif()

if(BBPPI_CLI AND BBPPI_MPI)
  # Only MPI's C interface is used. This switch hides the headers of the C++ bindings, but leaves
  # their library on the link line.
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out the C++ bindings of MPI" FORCE)
  find_package(MPI COMPONENTS CXX)
  bbppi_require(MPI_FOUND "MPI (unless -DBBPPI_MPI=OFF)" "openmpi-bin libopenmpi-dev" openmpi)
endif()

if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR
    "bbppi needs these libraries, in these versions or later: ${missing}. To get them:\n"
    "  sudo apt install${missing_from_apt}\n"
    "or, without root, in an active conda environment:\n"
    "  conda install -c conda-forge${missing_from_conda}\n"
    "If they are installed elsewhere, name the place in CMAKE_PREFIX_PATH.")
endif()

if(TARGET MPI::MPI_CXX)
  get_target_property(mpi_libraries MPI::MPI_CXX INTERFACE_LINK_LIBRARIES)
  if(mpi_libraries)
    list(FILTER mpi_libraries EXCLUDE REGEX "libmpi(_|ch)?cxx[^/]*$")
    set_target_properties(MPI::MPI_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${mpi_libraries}")
  endif()
endif()

# Highway only speeds up the CPU back end.
bbppi_find_library(hwy hwy/highway.h)
bbppi_check_version(BBPPI_HAVE_HIGHWAY hwy::hwy hwy/highway.h "HWY_MAJOR >= 1")
set(BBPPI_HIGHWAY hwy::hwy)
if(NOT BBPPI_HAVE_HIGHWAY)
  set(BBPPI_HIGHWAY "")
  message(STATUS "bbppi: the CPU back end gets no vectors and is several times slower, because "
                 "Highway 1.0 or later was not found. GPUs do not need it.")
endif()
